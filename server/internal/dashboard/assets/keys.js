import { ask } from "./dialog.js";
import { $, h } from "./dom.js";
import { go, route } from "./route.js";

const press = (act) => () => document.querySelector(`[data-act=${act}]`)?.click();

function move(by) {
  const rows = [...document.querySelectorAll(".row")];
  const row = rows[rows.findIndex((row) => row.dataset.key === route().task) + by];
  row?.focus();
  row?.click();
}

// No key changes a task: that always takes a button.
const shortcuts = {
  n: ["New task", press("submit")],
  "/": ["Search", () => $("search").focus()],
  j: ["Next task", () => move(1)],
  k: ["Previous task", () => move(-1)],
  r: ["Report", press("report")],
  t: ["Light or dark", press("theme")],
  Escape: ["Close the step, or the task", () => go(route().step ? { step: "" } : { task: "" })],
  "?": ["These shortcuts", press("help")],
};

export function onKey(event) {
  if (event.ctrlKey || event.metaKey || event.altKey || document.querySelector("dialog")) return;
  if (event.target.matches("[data-filter]")) return;
  if (event.target === $("search")) {
    if (event.key === "Enter" || event.key === "ArrowDown") document.querySelector(".row")?.focus();
    if (event.key === "Escape") event.target.blur();
  } else if (Object.hasOwn(shortcuts, event.key) && !event.target.closest("#filters")) {
    event.preventDefault();
    shortcuts[event.key][1]();
  }
}

export function showShortcuts() {
  const rows = Object.entries(shortcuts).map(([key, [meaning]]) => h("tr", {}, h("td", {}, meaning), h("td", {}, h("kbd", {}, key))));
  return ask({ title: "Keyboard shortcuts", fields: [h("table", {}, rows)] });
}
