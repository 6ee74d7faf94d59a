import { h } from "./dom.js";
import { count, duration, moment, now, tone } from "./format.js";
import { link } from "./route.js";
import { currentStep } from "./steps.js";

const maxRows = 60;

export const scheduled = (task) => task.subtasks.filter((step) => step.planned_at && !step.abandoned);

/** Draws when each step was to run, and over that when it did. */
export function schedule(task) {
  const present = ["completed", "failed"].includes(task.queue) ? Date.parse(task.updated_at) : now();
  const all = scheduled(task).map((step) => rowOf(step, present)).sort((a, b) => a.from - b.from);
  const current = currentStep(task);
  const first = Math.max(0, Math.min(all.findIndex((row) => row.step === current) - 10, all.length - maxRows));
  const rows = all.slice(first, first + maxRows);

  const times = rows.flatMap(({ from, to, ran }) => [from, to, ...(ran ? [ran.from, ran.to] : [])]);
  const [start, end] = [Math.min(...times), Math.max(...times)];
  const at = (time) => (100 * (time - start)) / Math.max(end - start, 1);
  const place = ({ from, to }) => `left:${at(from)}%;width:${at(to) - at(from)}%`;
  return [
    h("p.muted.lead", { "data-key": " lead" }, `Planned to end at ${moment(Math.max(...all.map((row) => row.to)))}. A frame is a step's slot, and a bar is when it ran.`),
    rows.map((row) =>
      h("div.lane", { "data-key": row.step.id },
        h("a.name", { href: link({ step: row.step.id }), title: row.step.title }, row.step.title),
        h("div.track", {},
          h("span.slot", { style: place(row), role: "img", "aria-label": `From ${moment(row.from)} to ${moment(row.to)}` }),
          row.ran && h("span.ran", { style: place(row.ran), "data-tone": tone(row.step.status) })),
        h("span.tally", {}, late(row)))),
    all.length > rows.length && h("p.muted", { "data-key": " rest" }, `Not shown: ${count(all.length - rows.length, "step")} further from the current one.`),
  ];
}

function rowOf(step, present) {
  const [from, to] = [step.slot.start, step.slot.end].map((seconds) => Date.parse(step.planned_at) + seconds * 1000);
  const last = step.attempts.at(-1);
  const ended = last && (last.outcome === "running" ? present : Date.parse(last.started_at) + last.duration * 1000);
  return { step, from, to, ran: last && { from: Date.parse(step.attempts[0].started_at), to: ended } };
}

const late = ({ from, to, ran }) => (ran?.to - to >= 1000 ? `${duration((ran.to - to) / 1000)} late` : duration((to - from) / 1000));
