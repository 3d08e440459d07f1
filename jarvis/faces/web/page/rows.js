// What the todos and the memories share: a field to add one, and rows whose words are edited in place.
import { find, fromTemplate, keyed, write } from "./dom.js";
import { handler, notify } from "./notice.js";
import { draft } from "./storage.js";

/** The field is emptied at once, so that a second tap adds nothing and the next words are left whole. */
export function onAdd(section, add) {
  const form = find(`#${section} form`);
  const setDraft = draft(form.text, section);
  form.onsubmit = handler(() => {
    const text = form.text.value.trim();
    setDraft("");
    if (text) add(text);
  });
}

/** Deletes at once, and offers to take it back. */
export function removeWithUndo(outbox, items, what, more) {
  const undo = outbox.remove(items, more);
  write(find("#undo p"), `Deleted ${what}.`);
  find("#undo").hidden = false;
  find("#undo .link").onclick = () => {
    hideUndo();
    undo();
  };
}

const hideUndo = () => (find("#undo").hidden = true);
find("#undo .cross").onclick = hideUndo;
addEventListener("view", hideUndo);

/**
 * Gives a function that shows items of `outbox`. The options add what is particular to their kind: `describe` puts
 * a field's value into words.
 */
export function rows(outbox, { title, prepare = () => {}, update, remove, describe = {} }) {
  const list = find(`#${outbox.name} ul`);
  const explain = (item) => failure(item, outbox.words, { [outbox.words]: (words) => `“${words}”`, ...describe });
  const make = () => {
    const row = fromTemplate(`#${outbox.name} template`);
    row.append(fromTemplate("#unsaved"));
    makeEditable(row, outbox);
    row.querySelector(".remove").onclick = () => remove(row.item);
    row.querySelector(".insist").onclick = () => outbox.insist(row.item);
    row.querySelector(".keep-both").onclick = () => outbox.keepBoth(row.item);
    row.querySelector(".give-up").onclick = () => outbox.giveUp(row.item);
    prepare(row);
    return row;
  };
  outbox.onFailure = (item) => {
    const row = [...list.children].find((row) => row.item.failed?.[0]?.id === item.failed[0].id);
    if (!row || !isInView(row)) notify(`${explain(item)} Choose under ${title}.`);
  };
  return keyed(list, (item) => item.row, make, (row, item) => {
    const [words, text] = [row.querySelector(".words"), item[outbox.words]];
    const clashes = (item.failed ?? []).map(({ clash }) => clash).filter(Boolean);
    row.item = item;
    if (!row.editing) write(words, text);
    words.ariaLabel = `Edit ${text}`;
    row.querySelector(".remove").ariaLabel = `Delete ${text}`;
    row.classList.toggle("unsaved", Boolean(item.unsaved));
    row.querySelector(".refusal").hidden = !hasFailed(item);
    row.querySelector(".keep-both").hidden = !clashes.some(({ theirs, fields }) => theirs && fields.includes(outbox.words));
    write(row.querySelector(".refusal p"), hasFailed(item) ? explain(item) : "");
    write(row.querySelector(".insist"), clashes.length ? "Save mine" : "Try again");
    update(row, item, item.unsaved && !hasFailed(item) && outbox.isCutOff ? ["Not saved yet"] : []);
  });
}

export const hasFailed = (item) => Boolean(item.failed?.length);

function failure(item, words, describe) {
  const refusal = item.failed.find(({ refusal }) => refusal)?.refusal;
  if (refusal) return `Not saved. ${refusal}`;
  const [name, { theirs }] = [item.failed[0].change.seen[words], item.failed.at(-1).clash];
  if (!theirs) return `Not saved. “${name}” was deleted elsewhere.`;
  const fields = [...new Set(item.failed.flatMap(({ clash }) => clash.fields))];
  const version = (of) => fields.map((field) => describe[field](of[field])).join(", ");
  return `Not saved. “${name}” was changed elsewhere, to ${version(theirs)}. Yours is ${version(item)}.`;
}

function isInView(row) {
  const [own, frame] = [row, find("aside")].map((part) => part.getBoundingClientRect());
  return own.height > 0 && own.top >= frame.top && own.bottom <= frame.bottom;
}

/** A row that is being edited stays on show, even if its item has gone meanwhile. */
export function withEdited(outbox, items) {
  const row = find(`#${outbox.name} li:has(.words:focus)`);
  return row?.editing && !items.some((item) => item.row === row.item.row) ? [...items, row.item] : items;
}

/** Enter, or leaving the words or the page, saves. Escape gives up. `row.editing` is the item at the first keystroke. */
function makeEditable(row, outbox) {
  const words = row.querySelector(".words");
  const finish = (text = words.textContent.replace(/\s+/g, " ").trim()) => {
    const before = row.editing;
    row.editing = null;
    if (before && text && text !== before[outbox.words]) outbox.edit(before, { [outbox.words]: text });
    else write(words, row.item[outbox.words]);
  };
  words.oninput = () => (row.editing ??= row.item);
  words.onblur = () => finish();
  words.onkeydown = (event) => {
    if (event.isComposing || !["Enter", "Escape"].includes(event.key)) return;
    event.preventDefault();
    finish(event.key === "Escape" ? "" : undefined);
  };
}

addEventListener("pagehide", () => document.activeElement.onblur?.());
