import { h } from "./dom.js";
import { count, countdown, duration, label, now, timeOfDay, tone } from "./format.js";
import { link } from "./route.js";
import { isActive } from "./steps.js";

const maxRows = 60;

/** Draws each subtask's attempts, waits and undos along one axis of time. */
export function timeline(task) {
  const byID = new Map(task.subtasks.map((subtask) => [subtask.id, subtask]));
  const tried = task.execution_order.map((id) => byID.get(id)).filter((subtask) => subtask.attempts.length);
  const kept = new Set(tried.toSorted((a, b) => isActive(a) - isActive(b)).slice(-maxRows));
  const rows = tried.filter((subtask) => kept.has(subtask)).map((subtask) => ({ subtask, spans: spansOf(subtask, task) }));
  if (!rows.length) return h("p.muted", {}, "Nothing has been tried yet.");

  const axis = axisOf(rows.flatMap((row) => row.spans));
  const place = (from, to) => `left:${axis.at(from)}%;width:${axis.at(to) - axis.at(from)}%`;
  const breaks = () => axis.breaks.map(({ from, to }) => h("span.break", { style: place(from, to), title: `${duration((to - from) / 1000)} with nothing to do` }));
  return [
    tried.length > maxRows && h("p.muted.lead", { "data-key": " lead" }, `The latest ${maxRows} of ${count(tried.length, "step")}. The plan's list has them all.`),
    rows.map(({ subtask, spans }) =>
      h("div.lane", { "data-key": subtask.id },
        h("a.name", { href: link({ step: subtask.id }), title: subtask.title }, subtask.title),
        h("div.track", {},
          breaks(),
          spans.map((span) => h(`span.${span.kind}`, { style: place(span.from, span.to), title: span.hint, role: "img", "aria-label": span.hint, "data-tone": span.tone })),
          task.status === "running" && h("span.now", { style: `left:${axis.at(now())}%` })),
        subtask.next_retry_at
          ? h("span.tally.countdown", { role: "timer" }, countdown(subtask.next_retry_at))
          : h("span.tally", {}, count(subtask.attempts.length, "attempt")))),
    h("div.lane.axis", { "data-key": " axis" },
      h("span.name"),
      h("div.ends", {}, h("span", {}, timeOfDay(axis.from)), legend(), h("span", {}, `+${duration((axis.to - axis.from) / 1000)}`))),
  ];
}

function legend() {
  const key = (kind, tone, text) => h("span", {}, h(`i.${kind}`, { "data-tone": tone }), text);
  return h("span.legend", {}, key("attempt", "good", "succeeded"), key("attempt", "bad", "failed"), key("attempt", "person", "unknown"), key("wait", "faint", "backoff"), key("attempt", "caution", "undo"));
}

function spansOf(subtask, task) {
  const calls = [...subtask.attempts, ...(subtask.undos ?? []).map((undo) => ({ ...undo, undo: true }))];
  const lastKnown = task.status === "running" ? now() : Date.parse(task.updated_at);
  return calls.flatMap((call, i) => {
    const from = Date.parse(call.started_at);
    const to = call.outcome === "running" ? Math.max(lastKnown, from) : from + call.duration * 1000;
    const hint = [`${call.undo ? "Undo" : "Attempt"} ${call.number}: ${label(call.outcome).toLowerCase()}, ${duration((to - from) / 1000)}`, call.error];
    const spans = [{ kind: "attempt", from, to, tone: call.undo && !call.error ? "caution" : tone(call.outcome), hint: hint.filter(Boolean).join("\n") }];
    if (call.retry_delay) {
      const ahead = subtask.next_retry_at && i === calls.length - 1;
      const seconds = ahead || call.undo ? call.retry_delay : (call.waited ?? 0);
      spans.unshift({ kind: "wait", from: to, to: Math.max(to, Math.min(to + seconds * 1000, ahead ? Infinity : lastKnown)), tone: "faint", hint: `Backoff: ${duration(seconds)}` });
    }
    return spans;
  });
}

/** Maps times to percent. A long idle stretch, such as the wait for a person, shrinks to a break. */
function axisOf(spans) {
  const gaps = [];
  const from = spans.reduce((first, span) => Math.min(first, span.from), Infinity);
  let to = from;
  for (const span of spans.toSorted((a, b) => a.from - b.from)) {
    if (span.from > to) gaps.push({ from: to, to: span.from });
    to = Math.max(to, span.to);
  }
  const busy = Math.max(gaps.reduce((left, gap) => left - (gap.to - gap.from), to - from), 1);
  const breaks = gaps.filter((gap) => gap.to - gap.from > Math.max(1000, busy / 4));
  const shrunk = (time) => breaks.reduce((offset, gap) => {
    const passed = Math.min(Math.max((time - gap.from) / (gap.to - gap.from), 0), 1);
    return offset - passed * (gap.to - gap.from - busy / 20);
  }, time - from);
  const length = Math.max(shrunk(to), 1);
  return { from, to, breaks, at: (time) => Math.min(Math.max((100 * shrunk(time)) / length, 0), 100) };
}
