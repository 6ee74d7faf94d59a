// What a task waits for, and the sending of an event.
import { bodyOf, post, taskPath } from "./api.js";
import { ask, jsonField } from "./dialog.js";
import { h, toast } from "./dom.js";
import { count, moment } from "./format.js";
import { link } from "./route.js";

const maxWaits = 20;

const limits = {
  rate: "its rate limit", concurrency: "a free place", retry_after: "the end of a Retry-After", breaker: "its breaker to close",
  probe: "the answer to a probe", retry_budget: "its retry budget", store: "its store to answer",
};

export function waitRows(task, waits) {
  return [
    waits.slice(0, maxWaits).map((wait) =>
      h("div.awaited", { "data-key": wait.action },
        h("p", {}, h("strong", {}, wait.action), " ", sentence(wait)),
        wait.signal && !task.read_only && h("button", { "data-act": "signal", "data-event": wait.event }, "Send the event"))),
    waits.length > maxWaits && h("p.muted", {}, `Not shown: ${count(waits.length - maxWaits, "more wait")}. Open a step to see its own.`),
  ];
}

function sentence({ kind, event, needs, until, next, group, limit }) {
  const end = until && `, until ${moment(until)}`;
  if (kind === "sleep") return `sleeps until ${moment(until)}.`;
  if (kind === "poll") return [next ? `polls again at ${moment(next)}` : "polls", end, "."];
  if (kind === "group") return ["waits in the group ", h("a", { href: link({ task: "", show: "groups" }) }, group), limit && ` for ${limits[limit] ?? limit}`, "."];
  return ["waits for the event ", h("code", {}, event), needs && `, with ${needs.join(", ")}`, end, "."];
}

/** latest returns the task as it now stands. */
export function sendEvent(latest, event) {
  const task = latest();
  const { needs = [], action } = task.waits.find((wait) => wait.event === event);
  // With an id, an event whose answer was lost can be sent again, and counts once.
  const id = `dashboard-${crypto.getRandomValues(new Uint32Array(3)).join("-")}`;
  const example = JSON.stringify(Object.fromEntries((needs.length ? needs : ["key"]).map((key) => [key, "…"])));
  return ask({
    title: `Send ${event}`,
    text: `To ${task.title || "the task"} (${task.task_id}). Its step ${action} takes the values as its result.`,
    fields: [jsonField("Values", "values", example, needs.length ? `As a JSON object, with ${needs.join(", ")}.` : "Optional, as a JSON object.")],
    confirm: "Send",
    stale: () => !latest()?.waits?.some((wait) => wait.event === event) && "The task no longer waits for this event.",
    async submit({ values }) {
      await post(taskPath(task.task_id, "signal"), bodyOf({ event, event_id: id }, { values }));
      toast("The event is stored.");
    },
  });
}
