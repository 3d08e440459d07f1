// What the user has written. It shows as waiting until he has heard it, and comes back if he never does.
// Any tab may send a message any number of times: the server knows it by its id.
import { call, oneAtATime, Refused } from "./api.js";
import { keepingEndInView, scrollToEnd } from "./conversation.js";
import { find, fromTemplate, keyed, write } from "./dom.js";
import { complain, complainUnlessOutage, handler, notify } from "./notice.js";
import { isAnswering } from "./presence.js";
import { Queue } from "./storage.js";

const RETRY_MILLISECONDS = 3000;
/** One that is sent later than this may arrive after a question that its writer never saw. */
const AT_ONCE_SECONDS = 2;

export class Messages {
  #queue = new Queue("message", () => this.show());
  #retry;

  constructor(handBack) {
    this.handBack = handBack;
  }

  /** `question` is the turn of the question of consent that it answers. */
  add({ message, question }) {
    this.#queue.add({ message, question, at: Date.now(), wasEarly: isAnswering() });
    scrollToEnd();
    this.sync();
  }

  /** The server says so too, but a moment after the conversation shows it. */
  wasHeard(text) {
    const entry = this.#queue.entries.find(({ message, isSent }) => isSent && message.trim() === text);
    if (entry) this.#queue.remove(entry.id);
  }

  sync = oneAtATime(async () => {
    clearTimeout(this.#retry);
    const entries = this.#queue.entries;
    if (!entries.length) return;
    const messages = entries.map(({ id, message, question, at, wasEarly }) => {
      const age_seconds = (Date.now() - at) / 1000;
      return { id, message, question, age_seconds, early: !question && (wasEarly || age_seconds > AT_ONCE_SECONDS) };
    });
    try {
      const fates = await call("POST", "messages", { messages });
      for (const entry of entries) this.#settle(entry, fates[entry.id]);
    } catch (error) {
      complainUnlessOutage(error);
      if (error instanceof Refused && error.status !== 401) this.#settle(entries.at(-1), { state: "returned" });
      this.#retry = setTimeout(this.sync, RETRY_MILLISECONDS);
    }
  });

  #settle({ id, message, question }, { state, reason }) {
    if (!this.#queue.has(id)) return;
    if (state === "waiting") return this.#queue.update(id, { isSent: true });
    this.#queue.remove(id);
    if (state === "returned" && !question) this.handBack(message);
    if (reason) notify(reason, true);
  }

  async #withdraw(entry) {
    const fate = await call("DELETE", `messages/${entry.id}`).catch((error) => {
      complain(error);
      return { state: "returned" };
    });
    this.#settle(entry, fate);
  }

  show = () => keepingEndInView(() => this.#show(this.#queue.entries));

  #show = keyed(
    find("#messages"),
    ({ id }) => id,
    (entry) => {
      const item = fromTemplate("#request");
      write(item.querySelector("p"), entry.message);
      write(item.querySelector(".withdraw"), "Take back").onclick = handler(() => this.#withdraw(entry));
      item.querySelector(".again").remove();
      return item;
    },
    (item, { isSent }) => write(item.querySelector("small"), isSent ? "Waiting" : "Not sent yet"),
  );
}
