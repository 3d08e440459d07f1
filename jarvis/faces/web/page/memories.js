// The newest memories, or those that a search finds, a page at a time.
import { call, oneAtATime } from "./api.js";
import * as conversation from "./conversation.js";
import { find, write } from "./dom.js";
import { complainUnlessOutage } from "./notice.js";
import { Outbox } from "./outbox.js";
import { hasFailed, onAdd, removeWithUndo, rows, withEdited } from "./rows.js";
import { mark } from "./views.js";

const PAGE = 50;
/** So many can be read and searched with no connection. */
const LEAST_COPIED = 500;

const search = find("#memories [type=search]");
let mostShown = PAGE;
/** What the server found for the search, if it could be asked. */
let found;
/** A memory is known by its words. This keeps it in its row when they are edited. */
const rowOf = new Map();

const folded = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase().replaceAll("’", "'").replaceAll("œ", "oe");
const isWanted = ({ content, category = "" }) => folded(search.value).split(/\s+/).every((word) => folded(`${content} ${category}`).includes(word));

export const memories = new Outbox({
  name: "memories",
  address: "content",
  words: "content",
  fields: ["content", "category", "saved"],
  query: () => ({ limit: Math.max(LEAST_COPIED, mostShown + 1) }),
  complete({ do: kind, seen, wanted }) {
    if (kind === "edit") rowOf.set(wanted.content, rowOf.get(seen.content) ?? seen.content);
  },
  onSaved(change) {
    lookUp();
    if (change.do === "remove") conversation.reload().catch(complainUnlessOutage);
  },
  onChange() {
    const all = memories.view(found).items;
    const isNew = (memory) => memory.unsaved === "add";
    const wanted = [...all.filter(isNew).reverse(), ...all.filter((memory) => !isNew(memory))].filter((memory) => hasFailed(memory) || isWanted(memory));
    const shown = wanted.filter((memory, place) => place < mostShown || hasFailed(memory));
    show(withEdited(memories, withRows(shown, { others: all.map(({ id }) => id).filter(Boolean) })));
    mark("memories", all.some(hasFailed));
    find("#more-memories").hidden = wanted.length <= mostShown;
    find("#memories ul").dataset.empty = search.value ? "No memory has those words." : "He knows nothing about you yet.";
  },
});

function withRows(items, context) {
  const taken = new Set();
  return items.map((item) => {
    let row = rowOf.get(item.content) ?? item.content;
    while (taken.has(row)) row += "\n";
    taken.add(row);
    return { ...item, row, context };
  });
}

const show = rows(memories, {
  title: "Memories",
  remove(memory) {
    const question = `Forget “${memory.content}”? What was said about it is erased for good.`;
    if (confirm(question)) removeWithUndo(memories, [memory], `“${memory.content}”`);
  },
  update(row, { category = "general" }, marks) {
    write(row.querySelector("small"), [...(category === "general" ? [] : [category]), ...marks].join(" · "));
  },
});

const lookUp = oneAtATime(async () => {
  const query = new URLSearchParams({ search: search.value, limit: mostShown + 1 });
  try {
    found = search.value.trim() ? { items: await call("GET", `memories?${query}`) } : undefined;
  } catch (error) {
    found = undefined;
    complainUnlessOutage(error);
  }
  memories.onChange();
});

export const reloadMemories = () => Promise.all([memories.sync(), lookUp()]);

onAdd("memories", (content) => {
  [search.value, found] = ["", undefined];
  memories.add({ content });
});

search.oninput = () => {
  mostShown = PAGE;
  memories.onChange();
  lookUp();
};

find("#more-memories").onclick = () => {
  mostShown += Math.max(PAGE, mostShown);
  memories.onChange();
  reloadMemories();
};
