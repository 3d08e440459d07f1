// What plays on his computer.
import { call } from "./api.js";
import { find, write } from "./dom.js";
import { complainUnlessOutage, handler } from "./notice.js";
import { isReachable } from "./presence.js";

/** A player changes track by itself, and tells him nothing. */
const LOOK_MILLISECONDS = 10_000;

const chip = find("#playing");
const toggle = find("#play-or-pause");

export async function reload() {
  const track = await call("GET", "playing");
  chip.hidden = !track;
  if (!track) return;
  write(chip.querySelector("span"), [track.title, track.artist].filter(Boolean).join(" · "));
  [toggle.value, toggle.ariaLabel] = track.is_paused ? ["play", "Play"] : ["pause", "Pause"];
}

for (const button of chip.querySelectorAll("button")) {
  button.onclick = handler(() => call("POST", `playing/${button.value}`).then(reload));
}

export function keepLooking() {
  setInterval(() => document.hidden || !isReachable() || reload().catch(complainUnlessOutage), LOOK_MILLISECONDS);
}
