import { $, h, render } from "./dom.js";
import { label } from "./format.js";
import { go, link, route } from "./route.js";
import { queues } from "./tiles.js";

const statuses = ["pending", "running", "waiting", "paused", "awaiting_approval", "in_doubt", "goal_achieved", "no_plan", "action_failed", "terminated", "cancelled"];
const narrowing = ["domain", "failed_action", "cause", "since", "until"];

/** Returns the parameters of the API that the address holds, other than the status. */
export const parameters = () => Object.fromEntries(Object.entries(route()).filter(([name]) => name === "q" || narrowing.includes(name)));

export const unfiltered = () => link(Object.fromEntries(["q", "status", ...narrowing].map((name) => [name, ""])));

let domains = [];
let actions = [];

/** Shows the filters as the address has them, with the domains and the failing actions that are known. */
export function showFilters(known = {}) {
  ({ domains = domains, actions = actions } = known);
  const chosen = route();
  const { elements } = $("filters");
  const offer = (name, any, values, text = (value) => value) => {
    const all = [...new Set([...values, chosen[name]])].filter(Boolean);
    render(elements[name], h("option", { value: "" }, any), all.map((value) => h("option", { value, "data-key": value }, text(value))));
    elements[name].value = chosen[name] ?? "";
  };
  offer("domain", "Any domain", domains);
  offer("status", "Any status", statuses, (status) => (statuses.includes(status) ? label(status) : `${queues[status]?.[0] ?? status} (all)`));
  offer("failed_action", "Any action", actions);
  for (const name of ["since", "until"]) {
    if (document.activeElement !== elements[name]) elements[name].value = localTime(chosen[name]);
  }
  const active = ["status", ...narrowing].filter((name) => chosen[name]).length;
  $("filter-count").textContent = active ? `Filters (${active})` : "Filters";
}

// The address holds a time in UTC, so that a link shows the same tasks in every time zone.
function localTime(time) {
  const date = new Date(time);
  return isNaN(date) ? "" : new Date(date - date.getTimezoneOffset() * 60000).toISOString().slice(0, 16);
}

export function onFilter({ target: { name, value, type } }) {
  if (type === "datetime-local" && value) value = new Date(value).toISOString();
  go({ [name]: value, ...(name === "failed_action" && { cause: "" }) });
}
