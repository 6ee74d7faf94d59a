import { request, taskPath } from "./api.js";
import { ask } from "./dialog.js";
import { h } from "./dom.js";
import { badge, duration } from "./format.js";

export async function showReport(task) {
  const text = await (await request(taskPath(task.task_id, "generate_artifact"), { method: "POST" })).text();
  const report = JSON.parse(text);
  const { execution_summary: summary, retry_analysis: retries, timing } = report;
  const figures = {
    "Subtasks completed": `${summary.completed_subtasks} of ${summary.total_subtasks}`,
    "Success rate": `${summary.success_rate}%`,
    Retries: summary.total_retries,
    "Recovered by a retry": `${retries.successful_recoveries} of ${retries.total_retrying_subtasks}`,
    "Total time": duration(summary.total_execution_time),
    "In attempts": duration(timing.working),
    "In backoff": duration(timing.backoff),
    "In the queue": duration(timing.queued),
  };
  const rows = report.subtasks.map((subtask) => {
    const waits = subtask.attempts.filter((attempt) => attempt.retry_delay).map((attempt) => duration(attempt.retry_delay));
    return h("tr", {}, [subtask.title, badge(subtask.status), subtask.attempts.length, waits.join(" → ")].map((cell) => h("td", {}, cell)));
  });
  await ask({
    title: `Report: ${task.title}`,
    wide: true,
    fields: [
      h("dl.figures", {}, Object.entries(figures).map(([name, figure]) => h("div", {}, h("dt", {}, name), h("dd", {}, figure)))),
      h("table", {}, h("tr", {}, ["Subtask", "Status", "Attempts", "Backoff"].map((name) => h("th", { scope: "col" }, name))), rows),
    ],
    confirm: "Download JSON",
    submit() {
      const address = URL.createObjectURL(new Blob([text], { type: "application/json" }));
      h("a", { href: address, download: `report-${task.task_id}.json` }).click();
      setTimeout(() => URL.revokeObjectURL(address), 10000);
    },
  });
}
