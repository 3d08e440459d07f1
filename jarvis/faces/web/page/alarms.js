// Alarms and reminders, with their days. A change needs a connection: one that waited could ring at the wrong time.
import { call } from "./api.js";
import { element, find, fromTemplate, keyed, write } from "./dom.js";
import { handler, notify } from "./notice.js";

const A_MONDAY = Date.UTC(2024, 0, 1);
const DAY_MILLISECONDS = 86_400_000;

export const titleOf = ({ kind, label }) => label || kind[0].toUpperCase() + kind.slice(1);

export const cancel = (timer) =>
  confirm(`Cancel “${titleOf(timer)}”${timer.kind === "timer" ? "" : `, ${timer.when}`}?`) && call("DELETE", `timers/${encodeURIComponent(timer.id)}`);

function dayButton(number, isOn) {
  const name = (weekday) => new Date(A_MONDAY + number * DAY_MILLISECONDS).toLocaleDateString([], { weekday, timeZone: "UTC" });
  const button = element("button", { type: "button", ariaLabel: name("long"), ariaPressed: isOn }, name("short"));
  button.onclick = () => (button.ariaPressed = button.ariaPressed !== "true");
  return button;
}

/** What a `plan` has as null can't be set in a form, and stays as it is. */
function editor(plan, save, remove) {
  const form = fromTemplate("#alarm-form");
  const days = plan.weekdays ? Array.from({ length: 7 }, (_, day) => dayButton(day, plan.weekdays.includes(day))) : [];
  const weekdays = () => plan.weekdays && days.flatMap((button, day) => (button.ariaPressed === "true" ? [day] : []));
  form.querySelector(".days").append(...days);
  [form.label.value, form.at.value, form.day.value] = [plan.label, plan.at?.slice(0, 5) ?? "", plan.day ?? ""];
  form.at.parentElement.hidden = form.at.disabled = plan.at === null;
  (form.onclick = () => void (form.day.parentElement.hidden = weekdays()?.length !== 0))();
  Object.assign(form.querySelector(".remove"), { hidden: !remove, onclick: handler(remove) });
  form.querySelector(".close").onclick = () => form.remove();
  form.onsubmit = handler(async () => {
    notify("");
    await save({ label: form.label.value, at: form.at.value || null, weekdays: weekdays(), day: (weekdays()?.length === 0 && form.day.value) || null });
    form.remove();
  });
  return form;
}

const showRows = keyed(
  find("#alarms ul"),
  ({ id }) => id,
  () => {
    const row = fromTemplate("#alarm");
    row.querySelector(".link").onclick = () => {
      const { timer } = row;
      const save = (plan) => call("PATCH", `timers/${encodeURIComponent(timer.id)}`, { ...plan, version: timer.version });
      row.querySelector("form")?.remove();
      row.append(editor(timer.plan, save, () => cancel(timer)));
    };
    return row;
  },
  (row, timer) => {
    row.timer = timer;
    write(row.querySelector("p"), timer.when);
    write(row.querySelector("small"), timer.label ? `${titleOf({ kind: timer.kind })}: ${timer.label}` : titleOf(timer));
    row.querySelector(".link").ariaLabel = `Change ${titleOf(timer)}, ${timer.when}`;
  },
);

export const showAlarms = (timers) => showRows(timers.filter(({ kind }) => kind !== "timer"));

find("#new-alarm").onclick = () => {
  find("#alarms > form")?.remove();
  find("#alarms footer").before(editor({ label: "", at: "07:00", weekdays: [] }, (plan) => call("POST", "timers", plan)));
};
