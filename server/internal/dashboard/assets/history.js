import { h } from "./dom.js";
import { count, json, timeOfDay } from "./format.js";

const maxMoments = 500;
const clip = (text, limit) => (text.length > limit ? text.slice(0, limit) + "…" : text);
const value = (v) => clip(json(v), 120);

/** Lists what the task did and why, the latest first. */
export function decisions(history) {
  const items = history.slice(-maxMoments).toReversed().map((moment) =>
    h("li", { "data-key": moment.seq, "data-tone": moment.tone },
      h("time", { datetime: moment.time }, timeOfDay(moment.time)),
      h("div", {},
        h("p", {}, moment.text),
        moment.why && h("p.why", {}, moment.why),
        moment.changes && h("p.changes", {}, moment.changes.slice(0, 20).map(change)))));
  const older = history.length - maxMoments;
  return [h("ol.decisions", {}, items), older > 0 && h("p.muted", {}, `Not shown: ${count(older, "earlier line")}. goapher show prints them all.`)];
}

function change({ key, from, to }) {
  return h("code", {}, `${key}: `, from != null && `${value(from)} → `, value(to));
}

/** Lists each piece of advice once, with the latest error that it was for. */
export function advice(task) {
  const pieces = new Map();
  for (const subtask of task.subtasks) {
    for (const attempt of subtask.attempts.filter((a) => a.advice)) pieces.set(attempt.advice, `${subtask.title}: ${attempt.error}`);
  }
  return [...pieces].map(([text, error]) => h("div.advice", {}, h("p", {}, text), h("code", {}, clip(error, 200))));
}

/** Shows the state as it stands, with the value that each key had before its latest change. */
export function state(task, history) {
  const before = new Map(history.filter((m) => m.kind !== "created").flatMap((m) => m.changes ?? []).map(({ key, from }) => [key, from]));
  const keys = [...new Set([...Object.keys(task.state), ...before.keys()])].sort();
  if (!keys.length) return h("p.muted", {}, "It is empty.");
  return h("table.state", {},
    h("tr", {}, ["Key", "Was", "Now"].map((name) => h("th", { scope: "col" }, name))),
    keys.map((key) => {
      const present = Object.hasOwn(task.state, key) ? task.state[key] : undefined;
      return h("tr", { "data-key": key },
        h("td", {}, key),
        h("td.muted", {}, before.has(key) && value(before.get(key))),
        h("td", {}, h("div", {}, typeof present === "string" && present.length > 60 ? present : json(present))));
    }));
}
