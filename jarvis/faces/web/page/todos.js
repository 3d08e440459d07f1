// The to-do list and the named lists, one at a time.
import { element, find, keyed, write } from "./dom.js";
import { Outbox } from "./outbox.js";
import { hasFailed, onAdd, removeWithUndo, rows, withEdited } from "./rows.js";
import { store, stored } from "./storage.js";
import { mark } from "./views.js";

const DAY_MILLISECONDS = 86_400_000;
const TODOS_THAT_TELL_A_LIST = 20;
const STATUSES = { pending: "not ticked", in_progress: "in progress", completed: "ticked" };

/** The name of the list on show. The to-do list has none. */
let chosen = stored("copy list") ?? "";
let items = [];
let names = [""];

const isDone = (todo) => todo.status === "completed";
const on = (list) => items.filter((todo) => todo.list === list);
const titleOf = (list) => list || "To do";

/** What lets the server find a list that has another name by now. */
function seenList(name) {
  const numbers = on(name).map(({ number }) => number).filter(Boolean).slice(0, TODOS_THAT_TELL_A_LIST);
  return { name, numbers, others: names.filter((other) => other !== name) };
}

export const todos = new Outbox({
  name: "todos",
  address: "key",
  words: "task",
  fields: ["task", "status", "due", "priority", "list"],
  complete: ({ wanted, seen }) => (wanted ? { on: seenList(wanted.list ?? seen?.list ?? "") } : {}),
  /** A list that was renamed elsewhere is where its todos are. */
  update({ items, lists = [] }, change) {
    const { on, wanted, seen } = change;
    if (!wanted || !on.name || lists.includes(on.name)) return change;
    const list = items.find((todo) => on.numbers.includes(todo.number) && !on.others.includes(todo.list))?.list ?? on.name;
    return "list" in wanted ? { ...change, wanted: { ...wanted, list } } : { ...change, seen: { ...seen, list } };
  },
  alsoApply(view, { do: kind, name, on }) {
    const renamed = (list) => (list === on?.name ? name : list);
    if (kind === "remove") view.lists = view.lists?.filter((list) => list !== on?.name);
    if (kind !== "name") return;
    view.lists = [...(view.lists ?? []).map(renamed), name];
    view.items = view.items.map((todo) => ({ ...todo, list: renamed(todo.list) }));
  },
  onSaved({ name }, { list }) {
    if (name === chosen) store("copy list", (chosen = list));
  },
  onChange() {
    const [view, shown] = [todos.view(), new Set(on(chosen).map(({ row }) => row))];
    const before = names;
    items = view.items.map((todo) => ({ list: "", ...todo, row: todo.key }));
    names = [...new Set(["", ...(view.lists ?? []), ...items.map((todo) => todo.list)])];
    if (!names.includes(chosen)) chosen = items.find(({ row, list }) => shown.has(row) && !before.includes(list))?.list ?? "";
    showLists(names);
    showRows(withEdited(todos, on(chosen)));
    mark("todos", items.some(hasFailed));
    find("#todos form").text.placeholder = chosen ? `Add to ${chosen}` : "Something to do";
    find("#clear").hidden = !clearable().length;
    find("#rename-list").hidden = find("#delete-list").hidden = !chosen;
  },
});

/** A ticked todo stays while any of its sub-tasks is open. */
function clearable() {
  const staying = new Set();
  for (const todo of on(chosen).toReversed()) {
    if (!isDone(todo) || hasFailed(todo) || staying.has(todo.number ?? todo.key)) staying.add(todo.number ?? todo.key).add(todo.parent);
  }
  return on(chosen).filter((todo) => !staying.has(todo.number ?? todo.key));
}

function withSubTasks(todo) {
  const family = [todo];
  for (const other of items) if (other.parent && family.some(({ number }) => number === other.parent)) family.push(other);
  return family;
}

function choose(name) {
  store("copy list", (chosen = name));
  todos.onChange();
}

const showLists = keyed(
  find("#lists"),
  (name) => name,
  (name) => element("button", { onclick: () => choose(name) }, titleOf(name), " ", element("small")),
  (button, name) => {
    button.ariaPressed = name === chosen;
    button.classList.toggle("marked", on(name).some(hasFailed));
    write(button.lastChild, `${on(name).filter((todo) => !isDone(todo)).length || ""}`);
  },
);

function dateOf(due) {
  const day = new Date(`${due}T00:00`);
  return day.toLocaleDateString([], { year: day.getFullYear() === new Date().getFullYear() ? undefined : "numeric", month: "short", day: "numeric" });
}

function dueMark(todo) {
  const daysLeft = Math.round((new Date(`${todo.due}T00:00`) - new Date(new Date().toDateString())) / DAY_MILLISECONDS);
  const date = ["Today", "Tomorrow"][daysLeft] ?? dateOf(todo.due);
  return daysLeft < 0 && !isDone(todo) ? element("span", { className: "urgent" }, `Overdue, ${date}`) : date;
}

const controlsOf = (row) => ["[type=checkbox]", ".more", "[type=date]", ".priority", ".list"].map((part) => row.querySelector(part));

const showRows = rows(todos, {
  title: "Lists",
  describe: {
    status: (status) => STATUSES[status ?? "pending"],
    due: (due) => (due ? `due ${dateOf(due)}` : "no date"),
    priority: (priority) => `${priority ?? "no"} priority`,
    list: (list) => `on ${titleOf(list)}`,
  },
  remove(todo) {
    const family = withSubTasks(todo);
    removeWithUndo(todos, family, `“${todo.task}”${family.length > 1 ? " and its sub-tasks" : ""}`);
  },
  prepare(row) {
    const [tick, more, due, priority, list] = controlsOf(row);
    const options = row.querySelector(".options");
    tick.onchange = () => todos.edit(row.item, { status: tick.checked ? "completed" : "pending" });
    more.onclick = () => (more.ariaExpanded = !(options.hidden = !options.hidden));
    due.onchange = () => due.checkValidity() && todos.edit(row.item, { due: due.value || null });
    priority.onchange = () => todos.edit(row.item, { priority: priority.value || null });
    list.onchange = () => todos.edit(row.item, { list: list.value });
    row.showLists = keyed(list, (name) => name, (name) => new Option(titleOf(name), name));
  },
  update(row, todo, marks) {
    const [tick, more, due, priority, list] = controlsOf(row);
    Object.assign(tick, { checked: isDone(todo), indeterminate: todo.status === "in_progress", ariaLabel: todo.task });
    more.ariaLabel = `Date and priority of ${todo.task}`;
    if (due !== document.activeElement) due.value = todo.due ?? "";
    priority.value = todo.priority ?? "";
    row.showLists(names);
    list.value = todo.list;
    for (const control of [tick, due, priority, list]) control.disabled = hasFailed(todo);
    row.classList.toggle("done", isDone(todo));
    row.classList.toggle("sub-task", Boolean(todo.parent));
    const details = [
      todo.due && dueMark(todo),
      todo.priority && `${todo.priority} priority`,
      todo.problem && element("span", { className: "urgent" }, todo.problem),
      ...marks,
    ];
    row.querySelector("small").replaceChildren(...details.filter(Boolean).flatMap((detail) => [" · ", detail]).slice(1));
  },
});

onAdd("todos", (task) => todos.add({ task, list: chosen }));

function nameList(question, on) {
  const name = prompt(question, on?.name)?.trim();
  if (!name || name === on?.name) return;
  todos.push({ do: "name", name, on });
  choose(name);
  if (!on) find("#todos form").text.focus();
}

find("#new-list").onclick = () => nameList("What is the new list called?");
find("#rename-list").onclick = () => nameList("What is its new name?", seenList(chosen));
find("#delete-list").onclick = () => removeWithUndo(todos, on(chosen), `the list “${chosen}”`, { on: seenList(chosen) });
find("#clear").onclick = () => removeWithUndo(todos, clearable(), `what was ticked (${clearable().length})`);
