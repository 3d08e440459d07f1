// Events draw the conversation as it happens. When an exchange ends, the daemon's log has the last word.
import { call } from "./api.js";
import { find, write } from "./dom.js";
import { markdown } from "./markdown.js";
import { store, stored } from "./storage.js";
import { Transcript } from "./transcript.js";
import { isShown, mark } from "./views.js";

const NEAR_END_PIXELS = 80;

const transcript = new Transcript(find("#conversation"));
const scroller = find("#scroller");

export function keepingEndInView(change) {
  const atEnd = scroller.scrollHeight - scroller.scrollTop - scroller.clientHeight < NEAR_END_PIXELS;
  change();
  if (atEnd) scrollToEnd();
}

export function scrollToEnd() {
  scroller.scrollTop = scroller.scrollHeight;
}

// A banner or a phone's keyboard takes its room from the top of the conversation, not from the end.
let heightPixels = 0;
new ResizeObserver(() => {
  scroller.scrollTop += Math.max(0, heightPixels - scroller.clientHeight);
  heightPixels = scroller.clientHeight;
}).observe(scroller);

addEventListener("view", () => {
  if (isShown("talk")) mark("talk", false);
  scrollToEnd();
});

/** The words of a request in the room, while it is still being spoken. */
export const showPartial = (text) => keepingEndInView(() => write(find("#partial"), text));

export const showCopy = () => keepingEndInView(() => transcript.showAll(stored("copy of the conversation") ?? []));

export async function reload() {
  const messages = await call("GET", "transcript");
  keepingEndInView(() => transcript.showAll(messages));
  // A tool's result can be long enough to take the room that unsaved changes need.
  if (localStorage.token) store("copy of the conversation", messages.map(({ tools, ...message }) => message));
}

export const hasReplied = (turn) => Boolean(transcript.replyUpTo(turn, 1).trim());

export function apply(event) {
  const { turn, text, offset } = event;
  keepingEndInView(() => {
    switch (event.type) {
      case "heard":
        return transcript.showRequest(turn, text);
      case "clause":
        if (text.trimEnd().endsWith("?") && !isShown("talk")) mark("talk", true);
        find("#announcer").replaceChildren(markdown(text).map((block) => block.textContent).join(" "));
        return transcript.showReply(turn, transcript.replyUpTo(turn, offset) + text, false);
      case "cut":
        return transcript.showReply(turn, transcript.replyUpTo(turn, offset).trimEnd(), true);
      case "tool_call":
        return transcript.showCall(turn, event);
      case "tool_result":
        return transcript.showResult(turn, event.id, text, event.is_error);
    }
  });
}
