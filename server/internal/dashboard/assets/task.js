import { get, taskPath } from "./api.js";
import { standing } from "./cleanup.js";
import { noteLatest } from "./confirm.js";
import { refresher } from "./connection.js";
import { banner, toolbar } from "./controls.js";
import { reviewDialogs } from "./dialog.js";
import { $, h, render } from "./dom.js";
import { ago, amount, badge, count, setClock } from "./format.js";
import { graph } from "./graph.js";
import { advice, decisions, state } from "./history.js";
import { link, route } from "./route.js";
import { timeline } from "./timeline.js";

// shown holds the id that was loaded, with its task and history unless there is no such task.
let shown = {};

export const shownTask = () => (shown.id === route().task ? shown.task : undefined);

export const refreshTask = refresher(async () => {
  const id = route().task;
  if (!id) return;
  try {
    const [task, { history }] = await Promise.all([get(`task_status/${encodeURIComponent(id)}`), get(taskPath(id, "history"))]);
    setClock(task.as_of);
    shown = { id, task, history };
    noteLatest(task);
    reviewDialogs();
  } catch (error) {
    if (error.status !== 404) throw error;
    shown = { id };
  }
  showTask();
}, 100);

export function showTask() {
  const id = route().task;
  document.body.dataset.view = id ? "task" : "list";
  if (!id) render($("task"), welcome());
  else if (shown.id === id) render($("task"), back(), shown.task ? page(shown) : missing(id));
  $("task").ariaBusy = String(Boolean(id) && shown.id !== id);
}

/** Redraws what changes with time alone. */
export function tick() {
  const task = shownTask();
  if (!task || !$("graph")) return;
  render($("graph"), graph(task, room()));
  render($("timeline"), timeline(task));
}

const room = () => $("task").clientWidth - 36;
const back = () => h("a.back", { href: link({ task: "" }), "data-key": "back" }, "← All tasks");
const card = (title, id, content) => h("section.card.panel", { "data-key": id }, h("h2", {}, title), h("div", { id, tabindex: 0 }, content));

function page({ task, history }) {
  const spend = Object.entries(task.spend ?? {}).map(([resource, used]) => `${amount(used)} ${resource}`);
  const facts = [count(task.attempts, "attempt"), count(task.replans, "replan"), task.cost && `cost ${amount(task.cost)}`, ...spend];
  return h("article", { "data-key": `task ${task.task_id}` },
    h("header.card", { "data-key": "head" },
      h("div.heading", {}, h("h1", {}, task.title || task.task_id), badge((task.status === "running" && task.phase) || task.status)),
      toolbar(task),
      h("p.facts", {}, h("code", {}, task.task_id), " · submitted ", ago(task.created_at), facts.filter(Boolean).map((fact) => ` · ${fact}`)),
      task.description && h("p.description", {}, task.description)),
    standing(task),
    banner(task),
    task.subtasks.length > 0 && [card("Plan", "graph", graph(task, room())), card("Attempts", "timeline", timeline(task))],
    h("div.columns", { "data-key": "columns" },
      card("Decisions", "decisions", decisions(history)),
      h("div.stack", {},
        history.some((moment) => moment.advice) && card("Recovery advice", "advice", advice(task)),
        card("State", "state", state(task, history)))));
}

function welcome() {
  return h("div.welcome.card", { "data-key": "welcome" },
    h("img", { src: "assets/logo.svg", alt: "", width: 56, height: 56 }),
    h("h1", {}, "Watch a task recover"),
    h("p.muted", {}, "Choose a task to see its plan, its attempts and the reason for each decision. The demo fails twice, backs off, and then succeeds."),
    h("div.toolbar", {}, h("button", { "data-act": "demo" }, "Run demo"), h("button.primary", { "data-act": "submit" }, "New task")));
}

function missing(id) {
  return h("div.welcome.card", { "data-key": "missing" },
    h("h1", {}, "No such task"),
    h("p.muted", {}, "This server has no task ", h("code", {}, id), ". It may have been pruned."));
}
