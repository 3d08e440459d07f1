// On a phone, one part of the page at a time.
import { find } from "./dom.js";
import { store, stored } from "./storage.js";

const tabs = [...find("nav").children];

export const isShown = (view) => find(`#${view}`).offsetHeight > 0;

/** Says that something there waits for the user. */
export function mark(view, isMarked) {
  tabs.find((tab) => tab.dataset.view === view).classList.toggle("marked", isMarked);
}

export function showView(view = stored("view") ?? "talk") {
  store("view", (document.body.dataset.view = view));
  for (const tab of tabs) tab.ariaCurrent = tab.dataset.view === view;
  dispatchEvent(new Event("view"));
}

for (const tab of tabs) tab.onclick = () => showView(tab.dataset.view);
