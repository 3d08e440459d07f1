// Earlier conversations, above the open one. Each is loaded when it is opened.
import { call } from "./api.js";
import { element, find, keyed } from "./dom.js";
import { handler } from "./notice.js";
import { beganAt, Transcript } from "./transcript.js";

const PAGE = 10;
const MOST_MESSAGES = 10_000;

const section = find("#earlier");
const older = section.querySelector("button");
let mostShown = PAGE;

function make({ id, about }) {
  const transcript = new Transcript(element("ol", { className: "transcript" }));
  const details = element("details", {}, element("summary", {}, element("time", {}, beganAt(id)), about), transcript.list);
  const query = new URLSearchParams({ id, limit: MOST_MESSAGES });
  details.ontoggle = handler(async () => transcript.showAll(details.open ? await call("GET", `transcript?${query}`) : []));
  return element("li", {}, details);
}

const show = keyed(section.querySelector("ol"), ({ id }) => id, make);

export async function reload() {
  const found = await call("GET", `conversations?limit=${section.open ? mostShown + 1 : 1}`);
  section.hidden = !found.length;
  older.hidden = found.length <= mostShown;
  show(section.open ? found.slice(0, mostShown).reverse() : []);
}

section.ontoggle = handler(reload);
older.onclick = handler(() => {
  mostShown *= 2;
  return reload();
});
