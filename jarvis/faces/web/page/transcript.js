// The lines of one conversation, in a list.
import { hisTime } from "./clock.js";
import { arrange, element, write } from "./dom.js";
import { markdown } from "./markdown.js";

/** A conversation's id starts with its date and time. */
export function beganAt(id) {
  const stamp = id.match(/^(\d{4}-\d\d-\d\d)-(\d\d)(\d\d)(\d\d)/);
  return stamp ? hisTime(`${stamp[1]}T${stamp.slice(2).join(":")}`, { dateStyle: "medium", timeStyle: "short" }) : id;
}

export class Transcript {
  /** Every line on show, under a key made of its turn and its part in that turn. */
  #lines = new Map();

  constructor(list) {
    this.list = list;
  }

  #line(key, className, ...children) {
    if (!this.#lines.has(key)) this.#lines.set(key, this.list.appendChild(element("li", { className }, ...children)));
    return this.#lines.get(key);
  }

  showRequest(turn, text) {
    return write(this.#line(`${turn} user`, "user"), text);
  }

  /** A `question` of consent at its end names commands and files, so it is not read as Markdown. */
  showReply(turn, text, interrupted, question = "") {
    const reply = this.#line(`${turn} assistant`, "assistant");
    const exact = question && text.endsWith(question) ? [element("p", {}, question)] : [];
    if (reply.written !== text || reply.question !== question) {
      reply.replaceChildren(...markdown(exact.length ? text.slice(0, -question.length).trimEnd() : text), ...exact);
    }
    reply.classList.toggle("interrupted", interrupted);
    return Object.assign(reply, { written: text, question });
  }

  /** The daemon counts characters as code points, where a string's own indexes count UTF-16 units. */
  replyUpTo(turn, offset) {
    const characters = Array.from(this.#lines.get(`${turn} assistant`)?.written ?? "");
    return characters.slice(0, offset).join("") + (characters.length < offset ? " " : "");
  }

  showCall(turn, { id, name, arguments: given }) {
    const title = element("summary", {}, name.replaceAll("_", " "));
    const call = element("pre", {}, Object.keys(given).length ? JSON.stringify(given) : "");
    const tool = this.#line(`${turn} ${id}`, "tool", element("details", {}, title, call, element("pre")));
    const reply = this.#lines.get(`${turn} assistant`);
    if (reply?.nextSibling === tool) reply.before(tool);
    return tool;
  }

  showResult(turn, id, text, failed) {
    const tool = this.#lines.get(`${turn} ${id}`);
    tool?.classList.toggle("failed", failed);
    if (tool) write(tool.querySelector("pre:last-child"), text);
  }

  /** These messages and no others. Where a long silence parts them, a line says when each part began. */
  showAll(messages) {
    const kept = new Set();
    const hasParts = messages[0]?.conversation !== messages.at(-1)?.conversation;
    for (const { conversation, role, turn, text, interrupted, question, tools = [] } of messages) {
      if (hasParts) kept.add(this.#line(conversation, "began", beganAt(conversation)));
      for (const tool of tools) {
        kept.add(this.showCall(turn, tool));
        this.showResult(turn, tool.id, tool.result ?? "", tool.is_error);
      }
      if (role === "user") kept.add(this.showRequest(turn, text));
      else if (text || interrupted) kept.add(this.showReply(turn, text, interrupted, question));
    }
    this.#lines = new Map([...this.#lines].filter(([, item]) => kept.has(item)));
    arrange(this.list, kept);
  }
}
