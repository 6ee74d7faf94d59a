// The name under which this browser's requests go in a task's history, unless a proxy gives one.

import { field } from "./dialog.js";
import { h } from "./dom.js";

const nameKey = "goapher.name";
let verified;

export const setActor = (actor) => (verified = actor?.verified && actor.name);

export function actorHeader() {
  const name = localStorage.getItem(nameKey);
  return name ? { "Goapher-Actor": encodeURIComponent(name.toWellFormed()) } : {};
}

export function actorField() {
  if (verified) return h("p.muted", {}, `The history will say that you are ${verified}.`);
  const element = field("Your name", "input", { name: "actor", maxlength: 50, autocomplete: "name", value: localStorage.getItem(nameKey) },
    "Optional, for the history. This browser keeps it for all that you do here.");
  element.addEventListener("input", (event) => localStorage.setItem(nameKey, event.target.value.replace(/\p{Cc}/gu, " ").trim()));
  return element;
}
