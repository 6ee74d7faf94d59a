import { h } from "./dom.js";
import { count, countdown, label, tone } from "./format.js";
import { height, place } from "./place.js";

const marks = { completed: "✓", failed: "✕", undone: "↶", undoing: "↶", undo_failed: "!", in_doubt: "?", awaiting_approval: "?", retrying: "↻", skipped: "–" };

/** Draws the steps of all the task's plans, in room pixels of width. */
export function graph(task, room) {
  const nodes = arrange(task);
  const { width, edge } = place(nodes, room);
  const edges = nodes.flatMap((to) => to.parents.map((from) => h("path", { d: edge(from, to), "data-left": to.left || from.left })));
  const size = { width: Math.max(...nodes.map((node) => node.x)) + width, height: Math.max(...nodes.map((node) => node.y)) + height };
  return h("div.graph", { role: "list", style: `width:${size.width}px;height:${size.height}px` },
    h("svg", { ...size, "aria-hidden": "true" }, edges),
    nodes.map((node) => box(node, `left:${node.x}px;top:${node.y}px;width:${width}px;height:${height}px`)));
}

/** Gives each step a layer after those that it follows, and a lane. Older steps choose first, so a replan branches off. */
function arrange(task) {
  const latest = Math.max(...task.subtasks.map((subtask) => subtask.plan));
  const nodes = task.subtasks.map(stepNode);
  const byID = new Map(nodes.map((node) => [node.subtask.id, node]));
  for (const node of nodes) node.parents = node.subtask.depends_on.map((id) => byID.get(id)).filter(Boolean);
  for (const node of nodes.filter((node) => !node.left)) node.parents = pastAbandoned(node.parents);
  const planned = nodes.filter((node) => node.subtask.plan === latest);
  const followed = new Set(planned.flatMap((node) => node.parents));
  const goal = { ...goalNode(task), parents: planned.filter((node) => !followed.has(node)) };

  const taken = new Set();
  const rank = (node) => {
    if (node.layer !== undefined) return;
    node.layer = 0;
    node.parents.forEach(rank);
    node.layer = Math.max(-1, ...node.parents.map((parent) => parent.layer)) + 1;
    node.lane = node.parents.length ? Math.min(...node.parents.map((parent) => parent.lane ?? 0)) : 0;
    while (taken.has(`${node.layer} ${node.lane}`)) node.lane++;
    taken.add(`${node.layer} ${node.lane}`);
  };
  [...nodes, goal].forEach(rank);
  return [...nodes, goal];
}

/** The route that was taken does not lead through a step that it turned out not to need. */
function pastAbandoned(parents) {
  const reached = new Set(parents);
  for (const node of reached) {
    if (node.subtask.abandoned) node.parents.forEach((parent) => reached.add(parent));
  }
  return [...reached].filter((node) => !node.subtask.abandoned);
}

function stepNode(subtask) {
  const { status, attempts, abandoned } = subtask;
  const words = [abandoned && status === "skipped" ? "Abandoned" : label(status)];
  if (subtask.next_retry_at) words[0] = countdown(subtask.next_retry_at);
  else if (subtask.banned) words.push("banned");
  else if (subtask.blacklisted) words.push("blacklisted");
  else if (abandoned && status !== "skipped") words.push("abandoned");
  else if (attempts.length > 1) words.push(status === "in_progress" ? `attempt ${attempts.length}` : count(attempts.length, "attempt"));
  return {
    subtask, status, key: `step ${subtask.id}`, title: subtask.title, detail: words.join(", "), mark: marks[status],
    hint: [subtask.title, words.join(", "), subtask.description, subtask.reason].filter(Boolean).join("\n"),
    left: Boolean(abandoned) || ["failed", "skipped", "undone"].includes(status),
  };
}

function goalNode(task) {
  const status = { completed: "completed", failed: "skipped" }[task.queue] ?? "pending";
  const title = { completed: "Goal reached", skipped: "Goal missed", pending: "Goal" }[status];
  return { key: "goal", status, title, detail: task.goal, hint: task.goal, mark: marks[status], left: status === "skipped" };
}

function box(node, style) {
  const attributes = { role: "listitem", style, title: node.hint, "data-key": node.key, "data-status": node.status, "data-tone": tone(node.status), "data-left": node.left };
  return h("div.node", attributes, h("span.mark", { "aria-hidden": "true" }, node.mark), h("strong", {}, node.title), h("small", {}, node.detail));
}
