// His clock and his time zone, which are those that ring and those in his replies.

/** His clock less this device's. */
let leadMilliseconds = 0;

export function setClock(milliseconds) {
  leadMilliseconds = milliseconds - Date.now();
}

export const now = () => Date.now() + leadMilliseconds;

/** The time as it is written in `stamp`, such as 2027-03-25T07:00:00+01:00, wherever this device is. */
export const hisTime = (stamp, options) => new Date(`${stamp.slice(0, 19)}Z`).toLocaleString([], { ...options, timeZone: "UTC" });
