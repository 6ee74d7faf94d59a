import { h } from "./dom.js";

export function field(label, selector, attributes, hint) {
  return h("label.field", {}, h("span", {}, label), h(selector, attributes), hint && h("small", {}, hint));
}

export function jsonField(label, name, placeholder, hint) {
  return field(label, "textarea.code", { name, placeholder, rows: 2, spellcheck: "false", autocapitalize: "off" }, hint);
}

/** Has the open dialogs check that what they ask about is still so. */
export function reviewDialogs() {
  for (const dialog of document.querySelectorAll("dialog")) dialog.dispatchEvent(new Event("review"));
}

/**
 * Shows a form, and resolves when it closes: with what submit returned, or with nothing.
 * The form stays open, and shows the error, for as long as submit fails. Leaving the view closes it.
 * readFirst begins at the title, so that no keyboard covers the text and no stray Enter sends it.
 * stale may return why it can no longer be sent. If it is closed while submit is at work, left is called, and the
 * promise waits to share the fate of submit.
 */
export function ask({ title, text, fields, confirm, danger, dismiss = "Close", required, wide, submit, stale, left, readFirst }) {
  const error = h("p.error", { role: "alert" });
  const close = !required && h("button", { type: "button" }, dismiss);
  const button = confirm && h(danger ? "button.danger" : "button.primary", { type: "submit" }, confirm);
  const form = h("form", {}, h("h2", readFirst && { tabindex: -1, autofocus: true }, title), text && h("p.muted", {}, text), fields, error, h("footer", {}, close, button));
  const dialog = h(wide ? "dialog.wide" : "dialog", { "aria-label": title }, form);
  const leave = () => dialog.close();

  return new Promise((resolve) => {
    let sending, result;
    form.addEventListener("submit", async (event) => {
      event.preventDefault();
      if (sending || button.disabled) return;
      [form.ariaBusy, error.textContent] = ["true", ""];
      if (close) close.textContent = "Close"; // it is too late to call it off
      sending = (async () => submit?.(Object.fromEntries(new FormData(form))))();
      try {
        result = await sending;
        dialog.close();
      } catch (failure) {
        error.textContent = failure.message;
        error.scrollIntoView({ block: "nearest" });
      }
      [form.ariaBusy, sending] = ["false", undefined];
    });
    form.addEventListener("keydown", (event) => {
      if (button && event.key === "Enter" && (event.ctrlKey || event.metaKey)) form.requestSubmit();
    });
    dialog.addEventListener("review", () => {
      const why = !sending && !button.disabled && stale?.();
      if (!why) return;
      button.disabled = true;
      error.textContent ||= why;
    });
    dialog.addEventListener("close", () => {
      removeEventListener("hashchange", leave);
      dialog.remove();
      if (sending) left?.();
      resolve(sending ?? result);
    });
    if (close) close.addEventListener("click", leave);
    if (!required) addEventListener("hashchange", leave);
    document.body.append(dialog);
    dialog.showModal();
  });
}
