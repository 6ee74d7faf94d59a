// A form for the properties of a JSON Schema. The server has the last word on the values.

import { jsonField } from "./dialog.js";
import { h } from "./dom.js";

const jsonNumber = String.raw`-?(0|[1-9]\d*)(\.\d+)?([eE][+\-]?\d+)?`;
const plainly = (value) => (typeof value === "string" ? value : JSON.stringify(value));

/**
 * Returns an element with a field for each property, and text(), which gives the values as a JSON object. One that is
 * left empty is left out. Without properties, or on request, there is one field for raw JSON. defaults holds the values
 * that apply where none is given.
 */
export function schemaForm(schema, { label, name, placeholder, hint, defaults = {} }) {
  const raw = jsonField(label, name, placeholder, hint);
  const typed = raw.querySelector("textarea");
  const inputs = Object.entries(schema?.properties ?? {}).map(([key, property]) => {
    const fallback = Object.hasOwn(defaults, key) ? defaults[key] : undefined;
    return input(`${name}.${key}`, key, property, fallback, fallback == null && Boolean(schema.required?.includes(key)));
  });
  if (!inputs.length) return { element: raw, text: () => typed.value };

  const fields = h("fieldset.stack", {}, inputs.map(({ element }) => element));
  const toggle = h("button.link", { type: "button" }, "Edit as JSON");
  const fromFields = (read) => `{${inputs.filter(({ control }) => control.value !== "").map((i) => `${JSON.stringify(i.key)}: ${read(i)}`).join(", ")}}`;
  raw.hidden = true;
  toggle.addEventListener("click", () => {
    typed.value = fromFields(({ json }) => json());
    [fields.disabled, fields.hidden, toggle.hidden, raw.hidden] = [true, true, true, false];
    typed.focus();
  });
  return { element: h("div.stack", {}, fields, raw, toggle), text: () => (raw.hidden ? fromFields(checked) : typed.value) };
}

function checked({ key, json }) {
  try {
    JSON.parse(json());
  } catch (error) {
    throw new Error(`${key} is not JSON: ${error.message}`);
  }
  return json();
}

function input(name, key, property, fallback, required) {
  const { control, encode = (text) => text, note } = controlFor(property, { name, required, placeholder: fallback != null && plainly(fallback) });
  const hint = [property.description, note].filter(Boolean).join(" ");
  const element = h("label.field", {},
    h("span", {}, property.title ?? key, !required && h("small", {}, " optional")), control, hint && h("small", {}, hint));
  return { key, element, control, json: () => encode(control.value) };
}

function controlFor(property, attributes) {
  const choices = property.enum ?? (property.type === "boolean" ? [true, false] : undefined);
  if (choices) {
    const options = choices.map((choice) => h("option", { value: JSON.stringify(choice) }, plainly(choice)));
    const none = h("option", { value: "" }, attributes.placeholder ? `Default: ${attributes.placeholder}` : "Choose…");
    return { control: h("select", { ...attributes, placeholder: false }, none, options) };
  }
  const common = { ...attributes, autocomplete: "off", autocapitalize: "off", spellcheck: "false" };
  switch (property.type) {
    case "string":
      return { control: h("input", { ...common, type: (property.writeOnly || property.format === "password") && "password" }), encode: JSON.stringify };
    case "number":
    case "integer": // it goes as typed, so that a long one keeps its digits
      return { control: h("input", { ...common, pattern: String.raw`\s*${jsonNumber}\s*`, title: "A number, such as 12 or 0.5" }), note: range(property) };
    case "anything":
      return { control: h("input", common), encode: jsonOrText, note: "Text, or JSON such as 12. Put quotes round a number that is text." };
  }
  return { control: h("textarea.code", { ...common, rows: 2 }), note: "As JSON." };
}

function range({ type, minimum, maximum }) {
  const bounds = [minimum != null && `at least ${plainly(minimum)}`, maximum != null && `at most ${plainly(maximum)}`];
  return [type === "integer" ? "A whole number" : "A number", ...bounds].filter(Boolean).join(", ") + ".";
}

function jsonOrText(text) {
  try {
    JSON.parse(text);
    return text;
  } catch {
    return JSON.stringify(text);
  }
}

/** Returns the schema of the keys that an action must have given values. */
export function schemaOf(needs = []) {
  const properties = needs.map(({ key, outcomes }) => [key, outcomes ? { enum: outcomes } : { type: "anything" }]);
  return { properties: Object.fromEntries(properties), required: needs.map(({ key }) => key) };
}
