// Hands each of his events to the part of the page that shows it.
import { Unreachable } from "./api.js";
import { setClock } from "./clock.js";
import { loadOffers, messages } from "./composer.js";
import * as consent from "./consent.js";
import * as conversation from "./conversation.js";
import { find } from "./dom.js";
import * as earlier from "./earlier.js";
import { follow } from "./feed.js";
import { memories, reloadMemories } from "./memories.js";
import * as missed from "./missed.js";
import { clearOutageNotice, complainUnlessOutage, notify } from "./notice.js";
import { keepPage } from "./offline.js";
import * as playing from "./playing.js";
import { isReachable, showDaemon, showFlags } from "./presence.js";
import { signIn } from "./sign-in.js";
import * as timers from "./timers.js";
import { todos } from "./todos.js";
import { showView } from "./views.js";

const RETRY_MILLISECONDS = 5000;
const RELOADS = {
  todos: todos.sync,
  memories: reloadMemories,
  messages: messages.sync,
  timers: timers.reload,
  missed: missed.reload,
  earlier: earlier.reload,
  playing: playing.reload,
  offers: loadOffers,
};

/** Turns of API calls that brought their own history, and are no part of the conversation. */
const apart = new Set();
/** Turns that a browser asked for, and that are not over. */
const ours = new Set();
const retries = new Map();

function load(part) {
  clearTimeout(retries.get(part));
  return part().catch((error) => {
    complainUnlessOutage(error);
    if (error instanceof Unreachable) retries.set(part, setTimeout(() => isReachable() && load(part), RETRY_MILLISECONDS));
  });
}

const loadConversation = () => Promise.all([conversation.reload, consent.reload].map(load));

/** The next event waits for what this returns, so that none is drawn and then wiped by an older transcript. */
function onEvent(event) {
  if (event.apart) apart.add(event.turn);
  if (!apart.has(event.turn)) conversation.apply(event);
  if (["status", "heard", "state"].includes(event.type) && event.state !== "transcribing") conversation.showPartial("");
  switch (event.type) {
    case "unreachable":
      showDaemon("unreachable");
      return timers.showRinging([]);
    case "status":
      if (event.state !== "stopped") clearOutageNotice();
      showDaemon(event.state);
      showFlags(event);
      setClock(event.at);
      timers.showRinging(event.ringing ?? []);
      Object.values(RELOADS).forEach(load);
      return loadConversation();
    case "changed":
      return void load(RELOADS[event.what]);
    case "partial":
      return conversation.showPartial(event.text);
    case "state":
      return showDaemon(event.state);
    case "flags":
      return showFlags(event);
    case "ringing":
      timers.showRinging(event.ringing);
      return void load(missed.reload);
    case "heard":
      if (event.source === "browser" && !event.apart) {
        ours.add(event.turn);
        messages.wasHeard(event.text);
      }
      consent.close();
      return event.amends && loadConversation();
    case "notice":
      return timers.ringing.some(({ text }) => event.text.includes(text)) || notify(event.text);
    case "done":
      if (ours.delete(event.turn) && event.outcome === "failed" && !conversation.hasReplied(event.turn)) notify(event.reason);
      apart.delete(event.turn);
      load(playing.reload);
      return loadConversation();
    case "reset":
      load(earlier.reload);
      return loadConversation();
  }
}

keepPage();
showDaemon(localStorage.token ? "connecting" : "signed out");
await signIn();
for (const part of ["main", "nav", "#alerts"]) find(part).hidden = false;
showView();
conversation.showCopy();
messages.show();
for (const outbox of [todos, memories]) {
  outbox.onChange();
  outbox.takeOverEarlier();
}
playing.keepLooking();
follow(onEvent);
