import { bodyOf, get, post } from "./api.js";
import { ask, field, jsonField } from "./dialog.js";
import { h } from "./dom.js";

/** Asks for a new task, and resolves with it once it is stored. */
export async function submitTask() {
  const { domains, model, no_model: noModel } = await get("info");
  const options = [...domains.map(({ name }) => h("option", { value: name }, name)), h("option", { value: "" }, "Describe it in words")];
  const choice = h("select", { name: "domain" }, options);
  const details = h("div.stack");
  const showDetails = () => {
    const domain = domains.find(({ name }) => name === choice.value);
    details.replaceChildren(...(domain ? domainFields(domain) : descriptionFields(model, noModel, domains.length)).filter(Boolean));
  };
  choice.addEventListener("change", showDetails);
  showDetails();

  // One key for each form: sending it again after a lost answer makes no second task.
  const headers = { "Idempotency-Key": crypto.getRandomValues(new Uint32Array(4)).join("-") };
  return ask({
    title: "New task",
    fields: [domains.length > 0 && h("label.field", {}, h("span", {}, "Domain"), choice), details],
    confirm: "Submit",
    submit({ domain, goal, state, title = "", description = "" }) {
      return post("submit_task", domain ? bodyOf({ domain }, { goal, state }) : bodyOf({ title, description }), headers);
    },
  });
}

function domainFields(domain) {
  return [
    domain.description && h("p.muted", {}, domain.description),
    jsonField("State", "state", JSON.stringify(domain.state), "Optional: a JSON object, laid over the domain's own state."),
    jsonField("Goal", "goal", '{"key": true}', domain.goal ? `Optional: conditions as a JSON object, in place of ${domain.goal}.` : "Conditions, as a JSON object."),
  ];
}

function descriptionFields(model, noModel, domains) {
  return [
    noModel && h("p.banner", { "data-tone": "caution" }, noModel, !domains && "\nOr serve a domain file: goapher serve FILE."),
    field("Title", "input", { name: "title", required: true, maxlength: 200 }),
    field("Description", "textarea", { name: "description", rows: 5, maxlength: 20000 }, model && `It is split into subtasks by ${model}, which may take a while.`),
  ];
}
