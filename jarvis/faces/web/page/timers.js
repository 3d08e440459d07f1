// Timers, alarms and reminders: counting down, and ringing. Both show in every view.
import { cancel, showAlarms, titleOf } from "./alarms.js";
import { call } from "./api.js";
import { find, fromTemplate, keyed, write } from "./dom.js";
import { hisTime, now } from "./clock.js";
import { handler } from "./notice.js";
import { ring } from "./sound.js";

const TITLE = document.title;
/** An alarm or a reminder that is further off shows only among the alarms. */
const NEAR_MILLISECONDS = 12 * 3_600_000;
const TICK_MILLISECONDS = 250;
const VIBRATION_MILLISECONDS = [300, 150, 300, 150, 300];

let timers = [];
export let ringing = [];
let stopSound = null;
let ticking;

function countdown({ due, left }) {
  const seconds = left || Math.max(0, Math.ceil((new Date(due) - now()) / 1000));
  const [days, hours, minutes] = [seconds / 86_400, (seconds / 3600) % 24, (seconds / 60) % 60].map(Math.floor);
  if (days) return `${days} d ${hours} h`;
  return hours ? `${hours} h ${minutes} min` : `${minutes}:${String(seconds % 60).padStart(2, "0")}`;
}

const nameOf = (timer) => titleOf(timer) + (timer.kind === "timer" ? "" : `, ${hisTime(timer.due, { timeStyle: "short" })}`);

const isNear = ({ kind, due }) => kind === "timer" || new Date(due) - now() < NEAR_MILLISECONDS;

const showTimers = keyed(
  find("#timers"),
  ({ id, due, label }) => id + due + label,
  (timer) => {
    const chip = fromTemplate("#timer");
    write(chip.querySelector("span"), nameOf(timer));
    Object.assign(chip.querySelector("button"), {
      ariaLabel: `Cancel ${nameOf(timer)}`,
      onclick: handler(() => cancel(timer)),
    });
    return chip;
  },
  (chip, timer) => write(chip.querySelector("time"), countdown(timer) + (timer.left ? ", paused" : "")),
);

function tick() {
  clearTimeout(ticking);
  showTimers(timers.filter(isNear));
  if (timers.length) ticking = setTimeout(tick, TICK_MILLISECONDS);
}

export async function reload() {
  timers = await call("GET", "timers");
  showAlarms(timers);
  tick();
}

export function showRinging(rings) {
  ringing = rings;
  const text = ringing.map(({ text }) => text).join(" ");
  find("#ringing").hidden = !ringing.length;
  write(find("#ringing p"), text);
  document.title = ringing.length ? `⏰ ${text}` : TITLE;
  if (ringing.length && !stopSound) {
    stopSound = ring();
    navigator.vibrate?.(VIBRATION_MILLISECONDS);
  } else if (!ringing.length) {
    stopSound?.();
    stopSound = null;
  }
  tick();
}

export const dismiss = () => call("POST", "dismiss");

find("#dismiss").onclick = handler(dismiss);
find("#snooze").onclick = handler(() => call("POST", "snooze"));
