// The state in the header: the daemon's, unless this browser is itself recording or playing.
import { find, withCode } from "./dom.js";

const FLAGS = ["muted", "deaf", "offline"];
const BUSY = ["listening", "transcribing", "thinking", "speaking"];
const OUTAGES = {
  stopped: "Jarvis is not running. If he is not back in a moment, run `jarvis run` on his computer.",
  unreachable: "No connection to Jarvis. Changes to the lists are kept here, and saved when it is back.",
};

let daemon = "connecting";
let browser = null;

function show() {
  const state = browser ?? daemon;
  find("#state").textContent = document.body.dataset.state = state;
  document.body.classList.toggle("busy", BUSY.includes(state));
}

export const isAnswering = () => ["thinking", "speaking"].includes(daemon);

export const isReachable = () => daemon !== "unreachable";

export function showDaemon(state) {
  if (state !== daemon) find("#outage").replaceChildren(...withCode(OUTAGES[state] ?? ""));
  daemon = state;
  show();
}

export function showBrowser(state) {
  browser = state;
  show();
}

export function showFlags(event) {
  find("#flags").textContent = FLAGS.filter((flag) => event[flag]).join(", ");
}
