// One step of a task: its calls, with what went into each and what came out.
import { get, taskPath } from "./api.js";
import { h } from "./dom.js";
import { badge, count, duration, json, timeOfDay } from "./format.js";
import { link } from "./route.js";
import { childSteps } from "./steplist.js";
import { childOf, outcomes } from "./steps.js";
import { waitRows } from "./waits.js";

const [maxCalls, maxKeys] = [50, 200];

/** Returns a step's detail, or nothing if the task has no such step. */
export async function loadStep(id, step) {
  try {
    return await get(taskPath(id, `subtask?${new URLSearchParams({ subtask_id: step })}`));
  } catch (error) {
    if (error.status !== 404) throw error;
  }
}

export function stepView(task, id, detail, children) {
  const step = task.subtasks.find((subtask) => subtask.id === id);
  return h("aside.drawer", { id: "step", "data-key": `step ${id}`, "aria-label": "Step", tabindex: -1 },
    h("div.heading", {}, h("h2", {}, step?.title ?? id), step && badge(step.status), h("a.close", { href: link({ step: "" }) }, "Close")),
    step ? [about(task, step, children), calls(detail?.subtask.id === id && detail.calls)] : h("p.muted", {}, "The task has no such step."));
}

function about(task, step, children) {
  const waits = (task.waits ?? []).filter(({ action }) => action === step.action || (childOf(step) && action.startsWith(`${step.action}/`)));
  const due = (seconds) => timeOfDay(Date.parse(step.planned_at) + seconds * 1000);
  const lines = [step.description, step.reason, ...outcomes(step), step.planned_at && `Scheduled from ${due(step.slot.start)} to ${due(step.slot.end)}.`];
  return h("div.stack", {},
    lines.filter(Boolean).map((line) => h("p", {}, line)),
    step.status === "waiting" && waitRows(task, waits),
    childOf(step) && childSteps(childOf(step), children.get(childOf(step))));
}

/** Lists the calls, the latest first. Only the first of a row of attempts with the same input has it, so it is handed on. */
function calls(all) {
  if (!all) return h("p.muted", {}, "Loading…");
  if (!all.length) return h("p.muted", {}, "It has not been tried.");
  let input;
  const complete = all.map((call) => (call.undo ? call : { ...call, input: (input = call.input ?? input) }));
  const shown = complete.slice(-maxCalls).toReversed();
  return [
    shown.map((call, i) => callView(call, all.length - i, call.input === shown[i - 1]?.input)),
    all.length > maxCalls && h("p.muted", {}, `Not shown: ${count(all.length - maxCalls, "earlier call")}. goapher show --step prints them all.`),
  ];
}

function callView(call, place, sameInput) {
  const facts = [
    timeOfDay(call.started_at), call.outcome !== "running" && duration(call.duration),
    call.queued && `queued for ${duration(call.queued)}`, call.waited && `then waited ${duration(call.waited)}`,
  ];
  const part = (name, content) => content && h("div", { "data-part": name }, h("h4", {}, name), content);
  const text = (content) => content && h("pre", { tabindex: 0 }, content);
  return h("section.call", { "data-key": place },
    h("div.heading", {}, h("h3", {}, `${call.undo ? "Undo" : "Attempt"} ${call.number}`), badge(call.outcome), h("small.muted", {}, facts.filter(Boolean).join(" · "))),
    part("Error", text(call.error)),
    part("Advice", call.advice && h("p", {}, call.advice)),
    part("Log", text(call.log)),
    part("Output", call.output && values(call.output)),
    part("Items", call.items && values(call.items)),
    part("Input", call.input && (sameInput ? h("p.muted", {}, "As above.") : values(call.input, call.items))),
    h("small.muted", {}, "Idempotency key ", h("code", {}, call.idempotency_key)));
}

/** Shows keys with their values. Those of an instance's own items come first. */
function values(state, items = {}) {
  const own = (key) => Object.values(items).some((item) => key.includes(`.${item?.id}.`));
  const keys = Object.keys(state).sort((a, b) => own(b) - own(a) || (a < b ? -1 : 1));
  if (!keys.length) return h("p.muted", {}, "The state was empty.");
  return h("div.keys", { tabindex: 0 },
    h("table.state", {}, keys.slice(0, maxKeys).map((key) => h("tr", {}, h("td", {}, key), h("td", {}, h("div", {}, json(state[key])))))),
    keys.length > maxKeys && h("p.muted", {}, `Not shown: ${count(keys.length - maxKeys, "more key")}. goapher show --step prints them all.`));
}
