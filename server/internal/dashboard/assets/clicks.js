// The second click of a double click must not press what the first has brought under the pointer.

let previous = {};

/** A touch screen may not count its taps. */
const repeats = (event) => event.detail > 1 ||
  (event.pointerType === "touch" && event.timeStamp - previous.time < 400 && Math.hypot(event.clientX - previous.x, event.clientY - previous.y) < 24);

export function guardClicks() {
  addEventListener("click", (event) => {
    const pressed = event.target.closest("button, a");
    if (pressed && repeats(event) && (pressed !== previous.pressed || pressed.closest(".bar .actions, .toolbar, dialog"))) {
      event.preventDefault();
      event.stopImmediatePropagation();
    } else {
      previous = { pressed, time: event.timeStamp, x: event.clientX, y: event.clientY };
    }
  }, true);
  // Nor must a key that is held down.
  addEventListener("keydown", (event) => {
    if (event.repeat && event.key === "Enter" && !event.target.matches("textarea")) event.preventDefault();
  }, true);
}
