// The plan's card: its graph or its list, and the tools for finding one's way in them.
import { $, h, render } from "./dom.js";
import { count, label } from "./format.js";
import { graph } from "./graph.js";
import { pageOf, pager, pageSize, stepList } from "./steplist.js";
import { childOf, currentStep, isActive, tally } from "./steps.js";

const zooms = [0.5, 0.65, 0.8, 1, 1.25, 1.5];
const noFilter = { text: "", status: "", page: 0 };

// choice is how the person looks at the plan of one task. drawn is what was last drawn.
let choice = {};
let drawn;

const room = () => $("task").clientWidth - 36;

function choiceFor(task) {
  if (choice.task !== task.task_id) choice = { task: task.task_id, zoom: 1, ...noFilter };
  return choice;
}

/** Until a person chooses, a long plan on a narrow screen is a list. */
const isList = (task) => choiceFor(task).list ?? task.subtasks.length > (room() < 500 ? 12 : Infinity);

/** Returns the ids of the sub-goals that the list shows, those under way first. */
export function listedChildren(task) {
  if (!isList(task)) return [];
  return pageOf(task, choice).steps.toSorted((a, b) => isActive(b) - isActive(a)).map(childOf).filter(Boolean);
}

export function planCard(task, children) {
  return h("section.card.panel", { id: "plan", "data-key": "plan" }, contents(task, children));
}

export function redrawPlan() {
  if ($("plan")) render($("plan"), contents(...drawn));
}

function contents(task, children) {
  drawn = [task, children];
  const list = isList(task) && pageOf(task, choice);
  const tool = (act, text, attributes) => h("button", { "data-plan": act, "data-key": act, ...attributes }, text);
  return [
    h("nav.tools", { "data-key": "tools", "aria-label": "Plan" },
      h("h2", {}, "Plan ", h("small.muted", {}, count(task.subtasks.length, "step"))),
      !list && h("span.joined", { "data-key": "zoom" },
        tool("out", "−", { "aria-label": "Zoom out", disabled: choice.zoom === zooms[0] }),
        tool("reset", `${Math.round(choice.zoom * 100)}%`, { title: "Back to 100%" }),
        tool("in", "+", { "aria-label": "Zoom in", disabled: choice.zoom === zooms.at(-1) })),
      tool("current", "Go to the current step"),
      h("span.joined", { "data-key": "view" }, tool("graph", "Graph", { "aria-pressed": String(!list) }), tool("list", "List", { "aria-pressed": String(Boolean(list)) }))),
    list && filters(task),
    h("div", { id: "graph", "data-key": "body", tabindex: 0 }, list ? stepList(task, list.steps, children) : graph(task, room(), choice.zoom)),
    list && pager(list),
  ];
}

function filters(task) {
  const counts = new Map(tally(task.subtasks));
  if (choice.status && !counts.has(choice.status)) counts.set(choice.status, 0);
  const option = (value, text) => h("option", { value, "data-key": value, selected: value === choice.status }, text);
  return h("nav.tools", { "data-key": `filters ${choice.resets ?? 0}`, "aria-label": "Filter the steps" },
    h("input", { type: "search", "data-filter": "text", value: choice.text, placeholder: "Find a step", "aria-label": "Find a step" }),
    h("select", { "data-filter": "status", "aria-label": "Status of the steps" },
      option("", "Any status"), [...counts].map(([status, n]) => option(status, `${label(status)} (${n.toLocaleString("en")})`))));
}

// Counting the resets gives the fields a new key, so that they are made afresh and lose what was typed.
const filtered = (filter) => ({ ...noFilter, ...filter, resets: (choice.resets ?? 0) + 1 });
const zoomed = (by) => ({ zoom: zooms[zooms.indexOf(choice.zoom) + by] });

// Each tool returns what it changes in the choice.
const tools = {
  in: () => zoomed(1),
  out: () => zoomed(-1),
  reset: () => ({ zoom: 1 }),
  graph: () => ({ list: false }),
  list: () => ({ list: true }),
  turn: ({ to }) => ({ page: Number(to) }),
  instances: ({ template }) => ({ list: true, ...filtered({ text: `${template}/` }) }),
  current: (_, task) => filtered({ page: Math.floor(task.subtasks.indexOf(currentStep(task)) / pageSize) }),
};

/** Handles a click on a tool, or an input to a filter. It returns whether the event was one of those. */
export function onPlanEvent({ type, target }) {
  const { dataset } = target.closest(type === "click" ? "#plan [data-plan]" : "#plan [data-filter]") ?? {};
  if (!dataset) return false;
  Object.assign(choice, dataset.filter ? { [dataset.filter]: target.value, page: 0 } : tools[dataset.plan](dataset, drawn[0]));
  redrawPlan();
  if (dataset.plan === "current") {
    const current = $("graph").querySelector("[data-current]");
    current.scrollIntoView({ block: "center", inline: "center" });
    current.focus({ preventScroll: true, focusVisible: true });
  } else if (!["in", "out", "reset"].includes(dataset.plan)) {
    $("graph").scrollTo(0, 0);
  }
  return true;
}
