// A list of his, as last loaded, under the user's changes that are not saved yet. Both outlast a reload and an outage.
// A change says what the user saw, and the server judges whether it still fits.
import { call, oneAtATime, Refused } from "./api.js";
import { complainUnlessOutage, notify } from "./notice.js";
import { onStoredElsewhere, Queue, store, stored } from "./storage.js";

const RETRY_MILLISECONDS = 5000;
const MOST_AT_ONCE = 20;

export const pick = (item, fields) => Object.fromEntries(fields.filter((field) => field in item).map((field) => [field, item[field]]));

/**
 * An entry of the queue is `{id, change}`. It gains `clash` or `refusal` when it has to wait for the user.
 *
 * Of the options, `words` names the field with an item's text, `fields` those that a change tells the server of, and
 * `address` the one that tells items apart. `complete` adds to a change what only its kind needs, `query` adds to the
 * request, `update` fits a change to a newer copy, and `alsoApply` shows the changes that are not to items.
 */
export class Outbox {
  #queue;
  #retry;
  /** The last try to save got no answer. */
  isCutOff = false;

  constructor(options) {
    Object.assign(this, { query: () => ({}), update: (_, change) => change, alsoApply() {}, onSaved() {}, onFailure() {} }, options);
    this.#queue = new Queue(`change to ${this.name}`, () => this.onChange());
    onStoredElsewhere(`copy of ${this.name}`, () => this.onChange());
  }

  /** `{items, ...}` as the server gave it, with the changes made. An item has the entries that `failed` for it. */
  view(copy = stored(`copy of ${this.name}`) ?? { items: [] }) {
    const view = { ...copy, items: [...copy.items] };
    const entries = this.#queue.entries;
    const undone = new Set(entries.map(({ change }) => change.change));
    for (const entry of entries.filter(({ id }) => !undone.has(id))) {
      const change = this.update(view, entry.change);
      this.#apply(view, { ...entry, change });
      this.alsoApply(view, change);
    }
    return view;
  }

  #apply(view, entry) {
    const { id, change, clash, refusal, restored } = entry;
    const placeOf = (seen) => view.items.findIndex((item) => seen && this.#addresses(item).includes(seen[this.address]));
    const marks = (item) => ({ unsaved: item?.unsaved ?? change.do, failed: [...(item?.failed ?? []), ...(clash || refusal ? [entry] : [])] });
    if (change.do === "add") view.items.push({ [this.address]: id, ...change.wanted, ...marks() });
    if (change.do === "undo") view.items.push(...restored.filter((seen) => placeOf(seen) < 0));
    if (change.do === "remove") {
      const gone = new Set(change.seen.map((seen) => seen[this.address]));
      view.items = view.items.filter((item) => item.failed?.length || !this.#addresses(item).some((address) => gone.has(address)));
    }
    if (change.do === "edit") {
      const place = [placeOf(change.seen), placeOf(clash?.theirs), view.items.length].find((place) => place >= 0);
      const item = view.items[place] ?? change.seen;
      view.items[place] = { ...item, ...pick(change.seen, clash?.fields ?? []), ...change.wanted, ...marks(item) };
    }
  }

  #addresses = (item) => [item[this.address], item.number];

  #seen = (item) => ({ ...pick(item, this.fields), [this.address]: item.number ?? item[this.address] });

  add(wanted) {
    return this.push({ do: "add", wanted: pick(wanted, this.fields) });
  }

  /** What failed for the item is tried again with it. Its `context` is what else the user saw. */
  edit(item, wanted) {
    const failed = (item.failed ?? []).map(({ change }) => change);
    this.giveUp(item);
    if (item.unsaved === "add" && failed.length) return this.add({ ...item, ...wanted });
    const all = Object.assign({}, ...failed.map((change) => change.wanted), wanted);
    this.push({ do: "edit", seen: this.#seen(item), ...item.context, ...failed[0], wanted: all });
  }

  /** Gives the function that takes it back. */
  remove(items, more = {}) {
    for (const item of items) this.giveUp(item);
    const change = this.push({ do: "remove", seen: items.map(this.#seen), ...more });
    return () => this.push({ do: "undo", change }, { restored: items.map((item) => ({ ...item, failed: [] })) });
  }

  /** Puts the user's version in the place of the one that it clashed with. */
  insist(item) {
    const clashes = item.failed.map(({ clash }) => clash).filter(Boolean);
    if (!clashes.length) return this.edit(item, {});
    if (!clashes.at(-1).theirs) return this.keepBoth(item);
    const fields = item.failed.flatMap(({ change, clash }) => [...Object.keys(change.wanted), ...(clash?.fields ?? [])]);
    this.giveUp(item);
    this.edit(clashes.at(-1).theirs, pick(item, fields));
  }

  keepBoth(item) {
    this.giveUp(item);
    this.add(item);
  }

  giveUp(item) {
    for (const { id } of item.failed ?? []) this.#queue.remove(id);
  }

  push(change, more = {}) {
    const id = this.#queue.add({ change: { ...change, ...this.complete(change) }, ...more });
    this.sync();
    return id;
  }

  get #unsent() {
    return this.#queue.entries.filter(({ clash, refusal }) => !clash && !refusal);
  }

  /** Saves the changes and loads the list. */
  sync = oneAtATime(async () => {
    clearTimeout(this.#retry);
    try {
      do await this.#send(this.#unsent.slice(0, MOST_AT_ONCE));
      while (this.#unsent.length);
      this.isCutOff = false;
    } catch (error) {
      this.isCutOff = true;
      if (this.#unsent.length) this.#retry = setTimeout(this.sync, RETRY_MILLISECONDS);
      complainUnlessOutage(error);
    }
    this.onChange();
  });

  async #send(entries) {
    let outcomes;
    try {
      const changes = entries.map(({ id, change }) => ({ id, ...change }));
      let copy;
      ({ outcomes, ...copy } = await call("POST", `sync/${this.name}`, { changes, ...this.query() }));
      if (localStorage.token) store(`copy of ${this.name}`, copy);
    } catch (error) {
      // A request that the server can't read is not sent for ever. The change at fault is found by halving.
      if (!(error instanceof Refused && [413, 422].includes(error.status) && entries.length)) throw error;
      if (entries.length > 1) return this.#send(entries.slice(0, entries.length / 2));
      outcomes = { [entries[0].id]: { refusal: error.message } };
    }
    this.#queue.together(() => entries.forEach((entry) => this.#settle(entry, outcomes[entry.id])));
    for (const item of this.view().items) if (item.failed?.some(({ id }) => id in outcomes)) this.onFailure(item);
  }

  #settle({ id, change }, outcome) {
    const { clash, refusal, notice } = outcome;
    if ((clash || refusal) && change.wanted) return this.#queue.update(id, { clash, refusal });
    this.#queue.remove(id);
    if (refusal || notice) notify(refusal || notice);
    if (!refusal) this.onSaved(change, outcome);
  }

  /** Takes over the changes that the page of release 0.1 had not saved yet. */
  takeOverEarlier() {
    const added = new Map();
    for (const { method, key, body, before } of stored(`changes ${this.name}`) ?? []) {
      const item = { [this.address]: added.get(key), ...before, number: typeof key === "number" ? key : undefined };
      if (method === "POST") added.set(key, this.add(body));
      else if (method === "PATCH") this.edit(item, body);
      else this.remove([item]);
    }
    for (const earlier of ["changes", "copy"]) localStorage.removeItem(`${earlier} ${this.name}`);
  }
}
