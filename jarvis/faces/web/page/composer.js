// Asking, in writing or aloud, and stopping him.
import { call } from "./api.js";
import { element, find } from "./dom.js";
import { Messages } from "./messages.js";
import { handler, notify } from "./notice.js";
import { showBrowser } from "./presence.js";
import { Recordings } from "./recordings.js";
import { record, Speaker } from "./sound.js";
import { draft, stored } from "./storage.js";
import { dismiss, ringing } from "./timers.js";

const form = find("#composer");
const microphone = find("#microphone");
const HINT = form.message.placeholder;

const setDraft = draft(form.message, "message");
const speaker = new Speaker(show);
const recordings = new Recordings(speaker);
const handBack = (text) => setDraft([form.message.value, text].filter(Boolean).join("\n"));
export const messages = new Messages(handBack);

// What the page of release 0.1 had not sent yet.
for (const { wav, message, question } of stored("requests") ?? []) wav ? recordings.keep(wav) : question || handBack(message);
localStorage.removeItem("requests");

export async function loadOffers() {
  const offer = (message) => element("button", { className: "pill", onclick: () => messages.add({ message }) }, message);
  find("#offers").replaceChildren(...(await call("GET", "offers")).map(offer));
}

let recorder = null;
let opening = false;

function show() {
  microphone.ariaPressed = Boolean(recorder);
  form.message.placeholder = recorder ? "Tap again to send" : HINT;
  showBrowser(recorder ? "listening" : speaker.playing ? "speaking" : null);
}

function closeMicrophone() {
  const recording = recorder?.close();
  recorder = null;
  show();
  return recording;
}

async function stop() {
  closeMicrophone();
  recordings.hush();
  if (ringing.length) await dismiss();
  await call("POST", "cancel");
}

async function openMicrophone() {
  // Speaking to him interrupts his voice, here as in the room.
  if (recordings.isAnsweringAloud) call("POST", "cancel").catch(() => {});
  recordings.hush();
  notify("");
  opening = true;
  try {
    recorder = await record({
      onLevel: (peak) => microphone.style.setProperty("--level", Math.sqrt(Math.abs(peak))),
      onFull: () => microphone.click(),
    });
  } finally {
    opening = false;
    show();
  }
}

async function sendRecording() {
  const reader = new FileReader();
  reader.onload = () => recordings.add(reader.result.split(",")[1]);
  reader.readAsDataURL(await closeMicrophone());
}

form.onsubmit = handler(() => {
  const message = form.message.value;
  if (!message.trim()) return;
  notify("");
  setDraft("");
  messages.add({ message });
});

form.message.onkeydown = (event) => {
  if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
  event.preventDefault();
  if (form.message.value) form.requestSubmit();
};

microphone.onclick = handler(() => opening || (recorder ? sendRecording() : openMicrophone()));
find("#stop").onclick = handler(stop);
addEventListener("keydown", (event) => {
  if (event.key === "Escape" && !event.defaultPrevented) find("#stop").click();
});
