// What the user has recorded. It is kept until he has heard it, and one that he never did can be sent again.
import { events } from "./api.js";
import * as conversation from "./conversation.js";
import { find, fromTemplate, keyed, write } from "./dom.js";
import { complain, notify } from "./notice.js";
import { isAnswering } from "./presence.js";
import { fromBase64 } from "./sound.js";
import { Queue } from "./storage.js";

export class Recordings {
  #queue = new Queue("recording", () => this.#show());
  /** Those that this tab is to send. The first is under way: his voice comes back on its connection. */
  #sending = [];

  constructor(speaker) {
    this.speaker = speaker;
    this.#show();
  }

  get isAnsweringAloud() {
    return Boolean(this.#sending[0]?.isHeard);
  }

  /** `wav` is in base64. */
  keep = (wav) => this.#queue.add({ wav });

  add(wav) {
    this.#sendInTurn({ id: this.keep(wav), wav, early: isAnswering() || this.#sending.length > 0 });
    conversation.scrollToEnd();
  }

  /** Also drops the sound of this reply that is still on its way. */
  hush() {
    if (this.isAnsweringAloud) this.#sending[0].isHushed = true;
    this.speaker.hush();
  }

  async #sendInTurn(recording) {
    const isFirst = this.#sending.push({ ...recording, hangUp: new AbortController() }) === 1;
    this.#show();
    for (let current; isFirst && (current = this.#sending[0]); this.#show()) {
      await this.#send(current).catch((error) => {
        if (error.status === 409) this.#queue.remove(current.id);
        else if (this.#queue.has(current.id) || current.isHeard) complain(error);
      });
      this.#sending.shift();
    }
  }

  async #send(current) {
    const { id, wav, early, hangUp } = current;
    for await (const event of events("POST", `speech?id=${id}&early=${early}`, new Blob([fromBase64(wav)]), hangUp)) {
      if (event.type === "heard") {
        current.isHeard = true;
        conversation.apply(event);
        this.#queue.remove(id);
      }
      if (event.type === "audio" && !current.isHushed) this.speaker.play(event);
      if (event.type === "done" && event.outcome !== "finished") this.speaker.hush();
      if (event.type === "done" && event.outcome === "failed" && !current.isHeard) notify(event.reason);
    }
  }

  #show = () => conversation.keepingEndInView(() => this.#showEach(this.#queue.entries));

  #showEach = keyed(
    find("#recordings"),
    ({ id }) => id,
    ({ id, wav }) => {
      const item = fromTemplate("#request");
      write(item.querySelector("p"), "A recording");
      write(item.querySelector(".withdraw"), "Discard").onclick = () => {
        this.#queue.remove(id);
        this.#sending.find((recording) => recording.id === id)?.hangUp.abort();
      };
      item.querySelector(".again").onclick = () => {
        notify("");
        this.#sendInTurn({ id, wav, early: true });
      };
      return item;
    },
    (item, { id }) => {
      const isSending = this.#sending.some((recording) => recording.id === id);
      write(item.querySelector("small"), isSending ? "Waiting" : "Not answered");
      item.querySelector(".again").hidden = isSending;
    },
  );
}
