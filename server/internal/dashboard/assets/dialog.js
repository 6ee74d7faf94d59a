import { h } from "./dom.js";

export function field(label, selector, attributes, hint) {
  return h("label.field", {}, h("span", {}, label), h(selector, attributes), hint && h("small", {}, hint));
}

export function jsonField(label, name, placeholder, hint) {
  return field(label, "textarea.code", { name, placeholder, rows: 2, spellcheck: "false", autocapitalize: "off" }, hint);
}

/**
 * Shows a form, and resolves when it closes: with what submit returned, or with nothing.
 * The form stays open, and shows the error, for as long as submit fails.
 */
export function ask({ title, text, fields, confirm, danger, dismiss = "Close", required, wide, submit }) {
  const error = h("p.error", { role: "alert" });
  const close = !required && h("button", { type: "button" }, dismiss);
  const button = confirm && h(danger ? "button.danger" : "button.primary", { type: "submit" }, confirm);
  const form = h("form", {}, h("h2", {}, title), text && h("p.muted", {}, text), fields, error, h("footer", {}, close, button));
  const dialog = h(wide ? "dialog.wide" : "dialog", { "aria-label": title }, form);

  return new Promise((resolve) => {
    let result;
    form.addEventListener("submit", async (event) => {
      event.preventDefault();
      if (form.ariaBusy === "true") return;
      [form.ariaBusy, error.textContent] = ["true", ""];
      try {
        result = await submit?.(Object.fromEntries(new FormData(form)));
        dialog.close();
      } catch (failure) {
        error.textContent = failure.message;
      }
      form.ariaBusy = "false";
    });
    form.addEventListener("keydown", (event) => {
      if (button && event.key === "Enter" && (event.ctrlKey || event.metaKey)) form.requestSubmit();
    });
    dialog.addEventListener("close", () => {
      dialog.remove();
      resolve(result);
    });
    if (close) close.addEventListener("click", () => dialog.close());
    document.body.append(dialog);
    dialog.showModal();
  });
}
