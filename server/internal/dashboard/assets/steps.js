// What the plan's graph, its list and the view of one step all say of a subtask.
import { count, countdown, json, label } from "./format.js";

export const marks = { completed: "✓", failed: "✕", undone: "↶", undoing: "↶", undo_failed: "!", in_doubt: "?", awaiting_approval: "?", retrying: "↻", waiting: "…", skipped: "–" };

// The statuses, those that most call for a look first.
const urgency = ["in_doubt", "awaiting_approval", "undo_failed", "undoing", "in_progress", "retrying", "waiting", "failed", "pending", "undone", "completed", "skipped"];
export const byUrgency = (a, b) => urgency.indexOf(a) - urgency.indexOf(b);
export const isActive = (subtask) => byUrgency(subtask.status, "waiting") <= 0;

/** Returns the step at which a task stands: one that is under way, or else the next, the one that ended it, or the last. */
export function currentStep(task) {
  const byID = new Map(task.subtasks.map((subtask) => [subtask.id, subtask]));
  const order = task.execution_order.map((id) => byID.get(id));
  return task.subtasks.filter(isActive).sort((a, b) => byUrgency(a.status, b.status))[0]
    ?? order.find((subtask) => subtask.status === "pending")
    ?? (task.queue === "failed" ? order.findLast((subtask) => subtask.status === "failed") : undefined)
    ?? order.at(-1)
    ?? task.subtasks[0];
}

/** Says in a few words how a step stands. */
export function standing(subtask) {
  const { status, attempts, abandoned } = subtask;
  const words = [abandoned && status === "skipped" ? "Abandoned" : label(status)];
  if (subtask.next_retry_at) words[0] = countdown(subtask.next_retry_at);
  else if (subtask.banned) words.push("banned");
  else if (subtask.blacklisted) words.push("blacklisted");
  else if (abandoned && status !== "skipped") words.push("abandoned");
  else if (attempts.length > 1) words.push(status === "in_progress" ? `attempt ${attempts.length}` : count(attempts.length, "attempt"));
  else if (subtask.branches) words.push("branched");
  else if (childOf(subtask)) words.push("sub-goal");
  return words.join(", ");
}

/** Returns the id of the task that does a step's work, if it is a sub-goal. */
export const childOf = (subtask) => subtask.attempts.at(-1)?.child;

/** Returns a sentence for each outcome of a step: what it found against its plan, or else what the plan assumes. */
export function outcomes(subtask) {
  const found = subtask.branches ?? [];
  const assumed = Object.entries(subtask.assumes ?? {}).filter(([key]) => !found.some((branch) => branch.key === key));
  return [
    ...found.map(({ key, assumed, found }) => (found ? `Found ${key} = ${found}, where the plan assumed ${assumed}.` : `Changed the list ${key}, so the task planned again.`)),
    ...assumed.map(([key, value]) => (value === null ? `The plan goes on once the list ${key} is known.` : `The plan assumes ${key} = ${json(value)}.`)),
  ];
}

/** Returns how many of some steps have each status, the most urgent first. */
export function tally(subtasks) {
  return Object.entries(Object.groupBy(subtasks, (subtask) => subtask.status))
    .map(([status, some]) => [status, some.length])
    .sort(([a], [b]) => byUrgency(a, b));
}
