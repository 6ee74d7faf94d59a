import { actorField } from "./actor.js";
import { bodyOf, get, newKey, post } from "./api.js";
import { ask, field, jsonField } from "./dialog.js";
import { h, toast } from "./dom.js";
import { schemaForm } from "./form.js";

/** Asks for a new task, and resolves with it once it is stored, even if the dialog was closed meanwhile. */
export async function submitTask() {
  const { domains, model, no_model: noModel } = await get("info");
  const options = [...domains.map(({ name }) => h("option", { value: name }, name)), h("option", { value: "" }, "Describe it in words")];
  const choice = h("select", { name: "domain" }, options);
  const details = h("div.stack");
  let state;
  const showDetails = () => {
    const domain = domains.find(({ name }) => name === choice.value);
    state = domain && stateForm(domain);
    details.replaceChildren(...(domain ? domainFields(domain, state) : descriptionFields(model, noModel, domains.length)).filter(Boolean));
  };
  choice.addEventListener("change", showDetails);
  showDetails();

  // One key for each form: sending it again after a lost answer makes no second task.
  const key = newKey();
  let left, unanswered;
  const task = await ask({
    title: "New task",
    fields: [domains.length > 0 && h("label.field", {}, h("span", {}, "Domain"), choice), details, actorField()],
    confirm: "Submit",
    left() {
      left = true;
      pending.show();
    },
    async submit({ domain, goal, title = "", description = "" }) {
      const body = domain ? bodyOf({ domain, title }, { goal, state: state.text() }) : bodyOf({ title, description });
      try {
        return await unlessUnloaded(post("submit_task", body, key));
      } catch (error) {
        if (error.status < 500 || error.status === 501) throw error;
        unanswered = true;
        const advice = left ? "Look in the list before you submit it again." : "Submit it again: that makes no second one.";
        throw new Error(`The task may have been made all the same (${error.message}). ${advice}`);
      }
    },
  }).catch((error) => {
    throw unanswered ? error : new Error(`The task was not made: ${error.message}`);
  }).finally(() => left && pending.hide());
  if (task && left) toast(`The task was made: ${task.title}`);
  if (!task && unanswered) toast("The task may have been made. Look in the list before you submit it again.", "bad");
  return task;
}

/** A notice that stays for as long as a submission outlasts its dialog. */
const pending = {
  show: () => document.querySelector("main").prepend(h("p.warning.submitting", { "data-tone": "caution", role: "status" },
    "The task is still being submitted: closing the form did not stop that. It opens here once it is made.")),
  hide: () => document.querySelector(".submitting")?.remove(),
};

/** Has the browser ask before the page is left, until the request is answered. */
function unlessUnloaded(request) {
  const object = (event) => event.preventDefault();
  addEventListener("beforeunload", object);
  return request.finally(() => removeEventListener("beforeunload", object));
}

function stateForm({ inputs, state }) {
  return schemaForm(inputs, { label: "State", name: "state", placeholder: JSON.stringify(state), hint: "A JSON object, laid over the domain's own state.", defaults: state });
}

function domainFields(domain, state) {
  return [
    domain.description && h("p.muted", {}, domain.description),
    state.element,
    jsonField("Goal", "goal", '{"key": true}', domain.goal ? `Optional: conditions as a JSON object, in place of ${domain.goal}.` : "Conditions, as a JSON object."),
    field("Title", "input", { name: "title", maxlength: 200, autocomplete: "off" }, "Optional: what to call it in the list."),
  ];
}

function descriptionFields(model, noModel, domains) {
  return [
    noModel && h("p.banner", { "data-tone": "caution" }, noModel, !domains && "\nOr serve a domain file: goapher serve FILE."),
    field("Title", "input", { name: "title", required: true, maxlength: 200 }),
    field("Description", "textarea", { name: "description", rows: 5, maxlength: 20000 }, model && `It is split into subtasks by ${model}, which may take a while.`),
  ];
}
