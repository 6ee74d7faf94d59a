// The page of groups: each one's breaker, queue and calls, and the switch.
import { get, post } from "./api.js";
import { ask } from "./dialog.js";
import { h } from "./dom.js";
import { count, duration, moment } from "./format.js";

const states = { closed: ["Closed: calls go through", "good"], open: ["Open: no calls", "bad"], half_open: ["Half-open: one call probes", "caution"] };

export const loadGroups = async () => (await get("groups")).groups;

export function groupsPage(groups) {
  return h("article", { id: "groups", "data-key": "groups" },
    h("header.card", { "data-key": " head" },
      h("h1", {}, "Groups"),
      h("p.facts", {}, groups.length ? "The actions of a group call one provider. All tasks share its limits and its circuit breaker." : "No domain has a group with limits.")),
    groups.toSorted((a, b) => (a.state === "closed") - (b.state === "closed")).map(card));
}

function card(group) {
  const { name, state, settings, recent, total } = group;
  const [words, tone] = states[state];
  const figures = {
    Queued: group.queued,
    ...(settings.concurrency && { "In flight": `${group.in_flight} of ${settings.concurrency}` }),
  };
  const notes = [
    group.by_hand && "It was opened by hand, and stays open until it is closed.",
    group.open_until && state === "open" && `A call may probe it at ${moment(group.open_until)}.`,
    group.held_until && `A Retry-After holds its calls until ${moment(group.held_until)}.`,
  ];
  const calls = (title, counts) => h("tr", {}, h("th", { scope: "row" }, title), [counts.calls, counts.retries, counts.failures, counts.limited].map((n) => h("td", {}, n.toLocaleString("en"))));
  const button = (act, text) => h("button", { "data-act": act, "data-key": act, "data-group": name }, text);
  return h("section.card.group", { "data-key": `group ${name}` },
    h("div.heading", {}, h("h2", {}, name), h("span.badge", { "data-tone": tone }, words), h("span.spacer"),
      !group.by_hand && button("openBreaker", state === "closed" ? "Open the breaker" : "Hold it open"),
      (state !== "closed" || group.held_until) && button("closeBreaker", state === "closed" ? "End the hold" : "Close the breaker")),
    h("p.muted", {}, [...notes.filter(Boolean), ...limitsOf(settings)].join(" ")),
    h("dl.figures", {}, Object.entries(figures).map(([title, figure]) => h("div", {}, h("dt", {}, title), h("dd", {}, figure)))),
    h("table", {},
      h("tr", {}, h("td"), ["Calls", "Retries", "Failures", "Limited"].map((title) => h("th", { scope: "col" }, title))),
      calls("Last 10 s", recent), calls("In all", total)));
}

function limitsOf({ rate, breaker, retry_budget }) {
  return [
    rate && `At most ${count(rate.calls, "call")} in ${duration(rate.per_ns / 1e9)}.`,
    breaker && `It opens for ${duration(breaker.cooldown_ns / 1e9)} after ${count(breaker.failures, "failure")} in a row.`,
    retry_budget && `Retries may be ${Math.round(retry_budget * 100)}% of its calls.`,
  ].filter(Boolean);
}

const turn = (group, to) => post(`groups/${encodeURIComponent(group)}/${to}`);

export const groupActions = {
  openBreaker: ({ dataset: { group } }) => ask({
    title: `Open the breaker of ${group}?`,
    text: "No task calls this group until someone closes it. Tasks take another route if they have one, and otherwise wait.",
    confirm: "Open the breaker", danger: true,
    submit: () => turn(group, "open"),
  }),
  closeBreaker: ({ dataset: { group } }) => ask({
    title: `Close the breaker of ${group}?`,
    text: "Tasks call this group again, within its limits. Those that wait go on within 30 s.",
    confirm: "Close the breaker",
    submit: () => turn(group, "close"),
  }),
};
