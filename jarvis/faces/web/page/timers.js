// Timers, alarms and reminders: counting down, and ringing. Both show in every view.
import { call } from "./api.js";
import { find, fromTemplate, keyed, write } from "./dom.js";
import { hisTime, now } from "./clock.js";
import { handler } from "./notice.js";
import { ring } from "./sound.js";

const TITLE = document.title;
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

function nameOf({ kind, label, due }) {
  const name = label || kind[0].toUpperCase() + kind.slice(1);
  return kind === "timer" ? name : `${name}, ${hisTime(due, { timeStyle: "short" })}`;
}

const showTimers = keyed(
  find("#timers"),
  ({ id, due }) => id + due,
  (timer) => {
    const chip = fromTemplate("#timer");
    write(chip.querySelector("span"), nameOf(timer));
    Object.assign(chip.querySelector("button"), {
      ariaLabel: `Cancel ${nameOf(timer)}`,
      onclick: handler(() => confirm(`Cancel “${nameOf(timer)}”?`) && call("DELETE", `timers/${encodeURIComponent(timer.id)}`)),
    });
    return chip;
  },
  (chip, timer) => write(chip.querySelector("time"), countdown(timer) + (timer.left ? ", paused" : "")),
);

function tick() {
  clearTimeout(ticking);
  showTimers(timers);
  if (timers.length) ticking = setTimeout(tick, TICK_MILLISECONDS);
}

export async function reload() {
  timers = await call("GET", "timers");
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
