import { h } from "./dom.js";
import { badge, count, label, tone } from "./format.js";
import { link, route } from "./route.js";
import { childOf, currentStep, marks, outcomes, standing } from "./steps.js";

export const pageSize = 50;

/** Returns the steps that have some text in their names, and a status. Either may be empty. */
export function matching(task, { text, status }) {
  const wanted = text.trim().toLowerCase();
  return task.subtasks.filter((step) => (!status || step.status === status) && `${step.id}\n${step.title}`.toLowerCase().includes(wanted));
}

/** Returns one page of the steps that match, with its number, which is less than was asked for where the list has shrunk. */
export function pageOf(task, choice) {
  const steps = matching(task, choice);
  const page = Math.max(0, Math.min(choice.page, Math.ceil(steps.length / pageSize) - 1));
  return { page, total: steps.length, steps: steps.slice(page * pageSize, (page + 1) * pageSize) };
}

/** Lists steps, each with those of its sub-goal under it. children holds tasks by their ids. */
export function stepList(task, steps, children) {
  if (!steps.length) return h("p.muted", { "data-key": "none" }, "No step matches.");
  const current = currentStep(task);
  return h("ol.steps", { "data-key": "steps" }, steps.map((step) =>
    h("li", { "data-key": step.id },
      row(step, { href: link({ step: step.id }), "data-current": step === current, "aria-current": route().step === step.id && "true" }),
      childOf(step) && childSteps(childOf(step), children.get(childOf(step))))));
}

export function pager({ page, total, steps }) {
  if (total <= pageSize) return undefined;
  const turn = (by, text, disabled) => h("button", { "data-plan": "turn", "data-to": page + by, disabled }, text);
  const first = page * pageSize;
  return h("div.pager", { "data-key": "pager" },
    turn(-1, "Previous", page === 0),
    h("span.muted", {}, `${(first + 1).toLocaleString("en")}–${(first + steps.length).toLocaleString("en")} of ${total.toLocaleString("en")}`),
    turn(1, "Next", first + steps.length === total));
}

/** Shows the steps of a sub-goal, or only the link to it if it has not been read. */
export function childSteps(id, child) {
  const steps = child?.subtasks.slice(0, 20) ?? [];
  return h("div.child", {},
    h("p", {}, h("a", { href: link({ task: id }) }, child?.title ? `Sub-goal: ${child.title}` : "Sub-goal"), " ", child && badge(child.status)),
    steps.map((step) => row(step, { href: link({ task: id, step: step.id }) })),
    child?.subtasks.length > steps.length && h("p.muted", {}, `and ${count(child.subtasks.length - steps.length, "more step")}`));
}

function row(step, attributes) {
  const notes = [...outcomes(step), step.reason].filter(Boolean).join(" ");
  return h("a.step", { ...attributes, "data-status": step.status, "data-tone": tone(step.status) },
    h("span.mark", { role: "img", "aria-label": label(step.status) }, marks[step.status]),
    h("strong", {}, step.title),
    h("small", {}, standing(step)),
    notes && h("span.note", {}, notes));
}
