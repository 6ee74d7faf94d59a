// What the dialogs about one task have in common.

import { actorField } from "./actor.js";
import { ask } from "./dialog.js";
import { h } from "./dom.js";
import { label } from "./format.js";

let latest;

/** Notes how the task on the page now stands, for the dialogs that were opened earlier. */
export const noteLatest = (task) => (latest = task);

export const nameOf = (task) => [h("strong", {}, task.title || task.task_id), " ", h("code", {}, task.task_id)];

/** Lists pairs of a term and what it is, without those that are nothing. */
export const details = (pairs) => h("dl.details", {}, pairs.filter(([, value]) => value).map(([term, value]) => [h("dt", {}, term), h("dd", {}, value)]));

export const warning = (...content) => h("div.warning", { "data-tone": "caution" }, content);

/** Asks about a task. The dialog cannot be sent once the task's value of the field named by pinned is another. */
export function askAbout(task, { pinned, facts = [], fields = [], ...dialog }) {
  return ask({
    ...dialog,
    readFirst: true,
    fields: [details([["Task", nameOf(task)], ...facts]), fields, actorField()],
    stale: () => pinned && latest?.task_id === task.task_id && latest[pinned] !== task[pinned] &&
      `The task has moved on since you opened this. It now shows “${label(latest.status)}”. Close this, and look again.`,
  });
}
