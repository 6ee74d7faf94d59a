// What is shown stands in the address, so every view is a link: #task=ID&status=failed&q=text.

export const route = () => Object.fromEntries(new URLSearchParams(location.hash.slice(1)));

/** Returns the link to the present view with some changes. An empty value removes its key. Another task closes the step and the page of groups. */
export function link(changes) {
  return "#" + new URLSearchParams(Object.entries({ ...route(), ...("task" in changes && { step: "", show: "" }), ...changes }).filter(([, value]) => value));
}

export function go(changes) {
  location.hash = link(changes);
}
