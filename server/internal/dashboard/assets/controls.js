import { bodyOf, post, taskPath } from "./api.js";
import { ask, field, jsonField } from "./dialog.js";
import { h, toast } from "./dom.js";
import { label, tone } from "./format.js";

const button = (selector, act, text) => h(selector, { "data-act": act, "data-key": act }, text);

/** What a task's doubt is about. */
const doubted = (task) => (task.undo_in_doubt ? `the undo of ${task.action}` : task.action);

export function toolbar(task) {
  const steerable = !task.read_only && !["completed", "failed"].includes(task.queue);
  const active = ["pending", "running"].includes(task.status);
  return h("div.toolbar", {},
    steerable && [
      active && button("button", "pause", "Pause"),
      task.status === "paused" && button("button.primary", "resume", "Resume"),
      ["pending", "paused"].includes(task.status) && button("button", "step", "Run one step"),
      button("button", "cancel", "Cancel"),
    ],
    button("button", "report", "Report"),
    button("button", "share", "Copy link"));
}

/** Says why a task has stopped, with the choices that a person has. */
export function banner(task) {
  const stuck = task.read_only && !["completed", "failed"].includes(task.queue);
  if (!task.reason && !stuck) return undefined;
  const [heading, text, ...choices] = {
    awaiting_approval: [`Approve ${task.action}?`, "It does not run until someone allows it. If it is denied, the task looks for another route.",
      button("button", "deny", "Deny"), button("button.primary", "approve", "Approve")],
    in_doubt: [`Did ${doubted(task)} happen?`, `${task.reason}\nFind out before you answer. Until then nothing is retried or undone.`,
      button("button", "notApplied", "It did not happen"), button("button", "applied", "It happened")],
  }[task.status] ?? [label(task.status), task.reason];
  return h("section.banner", { "data-key": "banner", "data-tone": tone(task.status) },
    h("div", {}, h("h2", {}, heading), h("p", {}, text), stuck && h("p", {}, `It cannot be steered from here: ${task.read_only}.`)),
    !stuck && choices.length > 0 && h("div.toolbar", {}, choices));
}

export async function step(task) {
  const done = await post("run_next_subtask" + (task ? `?${new URLSearchParams({ task_id: task.task_id })}` : ""));
  if (done.ran) toast(`${done.subtask.title}: ${label(done.subtask.status).toLowerCase()}`);
  else toast(done.task ? `No step ran: ${label(done.task.status).toLowerCase()}` : "There is nothing to run.");
  return done.task;
}

const send = (task, action, body) => post(taskPath(task.task_id, action), body);

/** What each button does to the task that is shown. */
export const controls = {
  step,
  resume: (task) => send(task, "resume"),
  async pause(task) {
    if ((await send(task, "pause")).status === "running") toast("It will pause once its attempt has returned.");
  },
  cancel: (task) => ask({
    title: "Cancel this task?",
    text: task.status === "in_doubt"
      ? "It stays in doubt until you answer. It is then cancelled, and its completed steps are undone."
      : "Attempts in flight are cut short, and the completed steps are undone.",
    confirm: "Cancel the task", danger: true, dismiss: "Keep it",
    submit: () => send(task, "cancel"),
  }),
  approve: (task) => ask({
    title: `Approve ${task.action}`,
    fields: [jsonField("Values for the state", "values", '{"approved_by": "…"}', "Optional, as a JSON object.")],
    confirm: "Approve",
    submit: ({ values }) => send(task, "approve", bodyOf({ question: task.question }, { values })),
  }),
  deny: (task) => ask({
    title: `Deny ${task.action}`,
    text: "The action is banned for the rest of this task.",
    fields: [field("Reason", "input", { name: "reason", maxlength: 2000 }, "Optional. It is kept in the journal.")],
    confirm: "Deny", danger: true,
    submit: ({ reason }) => send(task, "deny", bodyOf({ question: task.question, reason })),
  }),
  applied: (task) => ask({
    title: `${doubted(task)} happened`,
    text: task.undo_in_doubt ? "The step counts as undone, and the task goes on." : "Its effects apply, and the task goes on.",
    fields: task.undo_in_doubt ? [] : [jsonField("What it returned", "output", '{"key": "value"}', "As a JSON object. Needed if the action produces a value.")],
    confirm: "It happened",
    submit: ({ output }) => send(task, "resolve", bodyOf({ question: task.question, applied: true }, { output })),
  }),
  notApplied: (task) => ask({
    title: `${doubted(task)} did not happen`,
    text: `Then ${task.if_not_applied ?? "it counts as a failure with no effect"}.`,
    confirm: "It did not happen",
    submit: () => send(task, "resolve", bodyOf({ question: task.question, applied: false })),
  }),
};
