import { get } from "./api.js";
import { refresher } from "./connection.js";
import { $, h, render } from "./dom.js";
import { ago, badge, count } from "./format.js";
import { link, route } from "./route.js";
import { queues } from "./tiles.js";

const pageSize = 40;

// pages counts those that are shown of each selection of statuses.
let pages = {};
let groups;
let filter;

/** Returns the selections to list, those that need a person first. */
function selections(status) {
  const person = [
    { status: "in_doubt,awaiting_approval", title: "Needs a person" },
    { status: "paused", title: "Paused" },
  ];
  const waiting = { status: "waiting", title: "Waiting for an event" };
  if (status === "suspended") return person;
  if (status === "in_progress") return [{ status, title: queues[status][0] }, waiting];
  if (Object.hasOwn(queues, status)) return [{ status, title: queues[status][0] }];
  return [...person, waiting, { status: "pending,in_progress,completed,failed", title: "Recent" }];
}

async function load(selection, q) {
  const group = { ...selection, tasks: [], next: "" };
  for (let n = 0; n < (pages[selection.status] ?? 1) && (n === 0 || group.next); n++) {
    const page = await get("tasks?" + new URLSearchParams({ status: selection.status, q, limit: pageSize, after: group.next }));
    group.tasks.push(...page.tasks);
    group.next = page.next;
  }
  return group;
}

export const refreshList = refresher(async () => {
  const { status = "", q = "" } = route();
  if (filter !== `${status} ${q}`) [filter, pages] = [`${status} ${q}`, {}];
  groups = await Promise.all(selections(status).map((selection) => load(selection, q)));
  showList();
}, 400);

export function showMore(status) {
  pages[status] = (pages[status] ?? 1) + 1;
  refreshList();
}

export function showList() {
  if (!groups) return;
  const sections = groups
    .filter((group) => group.tasks.length)
    .map(({ status, title, tasks, next }) =>
      h("section", { "data-key": status },
        h("h2", {}, title),
        tasks.map(row),
        next && h("button.more", { "data-key": "more", "data-act": "more", "data-status": status }, "Show more")));
  const filtered = route().q || route().status;
  const empty = h("p.empty", {}, filtered ? ["No task matches. ", h("a", { href: link({ q: "", status: "" }) }, "Show all")] : "No tasks yet.");
  render($("list"), sections.length ? sections : empty);
}

function row(task) {
  const facts = [task.attempts && count(task.attempts, "attempt"), task.replans && count(task.replans, "replan")].filter(Boolean);
  return h("a.row", { href: link({ task: task.task_id }), "data-key": task.task_id, "aria-current": route().task === task.task_id && "true" },
    h("span.title", { title: task.title }, task.title || task.task_id),
    badge(task.status),
    h("span.facts", {}, h("code", {}, task.task_id.slice(0, 8)), facts.map((fact) => ` · ${fact}`)),
    ago(task.updated_at));
}
