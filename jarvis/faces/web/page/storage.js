// What outlasts a reload. Every tab shares it, so it is read afresh at each use.

/** Values that the browser had no room for. They last as long as the page. */
const unstored = new Map();

export const stored = (key) => (unstored.has(key) ? unstored.get(key) : JSON.parse(localStorage.getItem(key)));

export function store(key, value) {
  try {
    localStorage.setItem(key, JSON.stringify(value));
    unstored.delete(key);
  } catch {
    localStorage.removeItem(key);
    unstored.set(key, value);
  }
}

export function onStoredElsewhere(prefix, action) {
  addEventListener("storage", ({ key }) => key?.startsWith(prefix) && action());
}

/** Entries in the order in which they came. Each has a key of its own, so that no tab can write over another's. */
export class Queue {
  constructor(name, onChange) {
    Object.assign(this, { prefix: `${name} `, onChange });
    onStoredElsewhere(this.prefix, onChange);
  }

  get entries() {
    const keys = [...Object.keys(localStorage), ...unstored.keys()].filter((key) => key.startsWith(this.prefix));
    return keys.map(stored).filter(Boolean).sort((a, b) => a.place - b.place);
  }

  has = (id) => Boolean(stored(this.prefix + id));

  add(entry) {
    const id = `p${crypto.getRandomValues(new BigUint64Array(1))[0].toString(16).padStart(16, "0")}`;
    store(this.prefix + id, { ...entry, id, place: (this.entries.at(-1)?.place ?? 0) + 1 });
    this.onChange();
    return id;
  }

  update(id, fields) {
    if (this.has(id)) store(this.prefix + id, { ...stored(this.prefix + id), ...fields });
    this.onChange();
  }

  remove(id) {
    localStorage.removeItem(this.prefix + id);
    unstored.delete(this.prefix + id);
    this.onChange();
  }

  /** Nothing is shown until all of the steps are taken. */
  together(steps) {
    const { onChange } = this;
    this.onChange = () => {};
    steps();
    (this.onChange = onChange)();
  }
}

/** Keeps what is typed in a field, and gives the function that changes it. */
export function draft(field, key) {
  field.value = stored(`draft ${key}`) ?? "";
  field.addEventListener("input", () => store(`draft ${key}`, field.value));
  return (text) => store(`draft ${key}`, (field.value = text));
}

/** Removes the copies of his files. What the user wrote and has not yet sent stays. */
export function forgetCopies() {
  for (const key of Object.keys(localStorage)) if (key.startsWith("copy ")) localStorage.removeItem(key);
}
