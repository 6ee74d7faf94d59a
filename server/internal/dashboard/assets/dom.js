// Elements are built from nodes and text, never from markup, so that users' text stays text.

export const $ = (id) => document.getElementById(id);

/** Returns an element. The selector is a tag with any classes: "a.row". Attributes and children that are false or absent are left out. */
export function h(selector, attributes, ...children) {
  const [tag, ...classes] = selector.split(".");
  const isSVG = tag === "svg" || tag === "path";
  const element = isSVG ? document.createElementNS("http://www.w3.org/2000/svg", tag) : document.createElement(tag);
  for (const [name, value] of Object.entries(attributes ?? {})) {
    if (value !== false && value != null) setAttribute(element, name, value === true ? "" : value);
  }
  if (classes.length) element.classList.add(...classes);
  element.append(...nodes(children));
  return element;
}

function setAttribute(element, name, value) {
  // The content security policy allows styles only through the object model.
  if (name === "style") element.style.cssText = value;
  else element.setAttribute(name, value);
}

function nodes(children) {
  return children
    .flat(Infinity)
    .filter((child) => child !== false && child != null && child !== "")
    .map((child) => (child instanceof Node ? child : document.createTextNode(child)));
}

/** Makes parent hold children. It changes only what differs, so focus, selection and scrolling survive a live update. */
export function render(parent, ...children) {
  const wanted = nodes(children);
  const keys = new Set(wanted.map(keyOf));
  const keyed = new Map();
  for (const old of [...parent.childNodes]) {
    if (keyOf(old) === undefined) continue;
    if (keys.has(keyOf(old))) keyed.set(keyOf(old), old);
    else old.remove();
  }

  let here = parent.firstChild;
  for (const node of wanted) {
    const fits = here?.nodeName === node.nodeName && keyOf(here) === keyOf(node);
    const old = fits ? here : keyed.get(keyOf(node));
    if (old) update(old, node);
    if (fits) here = here.nextSibling;
    else parent.insertBefore(old ?? node, here);
  }
  while (here) {
    const spare = here;
    here = here.nextSibling;
    spare.remove();
  }
}

const keyOf = (node) => node.dataset?.key;

function update(old, node) {
  if (old.isEqualNode(node)) return;
  if (old.nodeType === Node.TEXT_NODE) {
    old.data = node.data;
    return;
  }
  for (const name of old.getAttributeNames()) {
    if (!node.hasAttribute(name)) old.removeAttribute(name);
  }
  for (const { name, value } of node.attributes) {
    if (old.getAttribute(name) !== value) setAttribute(old, name, value);
  }
  render(old, [...node.childNodes]);
}

let toastTimer;

export function toast(text, tone = "accent") {
  Object.assign($("toast").dataset, { tone, shown: "true" });
  $("toast").textContent = text;
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => ($("toast").dataset.shown = "false"), tone === "bad" ? 8000 : 3000);
}
