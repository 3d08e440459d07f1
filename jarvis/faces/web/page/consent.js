// His question of consent, in any view: the exact actions, as plain text, and the buttons that answer it.
import { call } from "./api.js";
import { messages } from "./composer.js";
import { keepingEndInView } from "./conversation.js";
import { element, find } from "./dom.js";
import { isShown, mark } from "./views.js";

const card = find("#question");
let expiry;

export function close() {
  clearTimeout(expiry);
  card.hidden = true;
}

function show({ turn, actions }) {
  card.querySelector("ul").replaceChildren(...actions.map((action) => element("li", {}, action)));
  card.querySelector("p").hidden = actions.length > 0;
  for (const button of card.querySelectorAll("button")) {
    button.hidden = !actions.length;
    button.onclick = () => {
      close();
      messages.add({ message: button.value, question: turn });
    };
  }
  card.hidden = false;
  place();
}

/** One that has expired is only told where it was asked. */
function place() {
  const isAway = !isShown("talk") && card.querySelector("li");
  if (isAway) find("#alerts").prepend(card);
  else find("#partial").before(card);
  if (isAway && !card.hidden) mark("talk", true);
}

export async function reload() {
  const question = await call("GET", "question");
  close();
  if (!question) return;
  keepingEndInView(() => show(question));
  if (question.actions.length) expiry = setTimeout(() => show({ actions: [] }), question.seconds_left * 1000);
}

addEventListener("view", place);
