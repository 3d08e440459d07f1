// What happened while nobody was there. It stays, here and in `jarvis missed`, until the user has seen it.
import { call } from "./api.js";
import { hisTime, now } from "./clock.js";
import { element, find, keyed } from "./dom.js";
import { handler } from "./notice.js";
import { ringing } from "./timers.js";

const SAME_DAY_MILLISECONDS = 12 * 3_600_000;

let shown = [];

function when(at) {
  const day = Math.abs(now() - new Date(at)) < SAME_DAY_MILLISECONDS ? {} : { month: "short", day: "numeric" };
  return hisTime(at, { ...day, hour: "numeric", minute: "2-digit" });
}

const showLines = keyed(
  find("#missed ul"),
  ({ id }) => id,
  ({ at, text }) => element("li", {}, element("time", {}, when(at)), " ", text),
);

/** A ring counts as missed from its first moment until it is answered, but has its own banner meanwhile. */
export async function reload() {
  shown = (await call("GET", "missed")).filter(({ id }) => !ringing.some((ring) => ring.id === id));
  find("#missed").hidden = !shown.length;
  showLines(shown.toReversed());
}

find("#missed button").onclick = handler(() => call("POST", "missed/seen", { ids: shown.map(({ id }) => id) }));
