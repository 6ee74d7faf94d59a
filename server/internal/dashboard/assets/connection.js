import { answered, Problem } from "./api.js";
import { $, toast } from "./dom.js";
import { duration } from "./format.js";

const words = { connecting: "Connecting", live: "Live", polling: "Polling", offline: "Offline" };
const known = { live: undefined, reachable: true };

// A server that has said nothing for this long is offline, even if its connections are open. That leaves time to
// give up on the stream, and to poll once.
const patience = 12000;

// A hidden tab asks nothing, so silence counts from when it was last shown.
let shownAt = Date.now();
let heardAt = 0;

export const isLive = () => known.live && known.reachable;

/** Updates the light with what has been learnt: whether the stream is live, or whether the server answers. */
export function report(news) {
  Object.assign(known, news);
  if (news.live && known.reachable) heardAt = Date.now();
  const freshAt = Math.max(heardAt, answered.at);
  let state = known.live ? "live" : "polling";
  if (known.live === undefined) state = "connecting";
  else if (!known.reachable || (!known.live && !document.hidden && Date.now() - Math.max(freshAt, shownAt) > patience)) state = "offline";

  $("stale").hidden = state !== "offline";
  if (state === "offline") {
    $("stale").textContent = freshAt ? `No answer. This data is ${duration(Math.max(1, Math.round((Date.now() - freshAt) / 1000)))} old.` : "The server does not answer.";
  }
  if ($("connection").dataset.state === state) return;
  $("connection").dataset.state = state;
  $("connection").textContent = words[state];
}

setInterval(() => report({}), 500);
document.addEventListener("visibilitychange", () => (shownAt = Date.now()));

/** Returns a function that asks for load to be run. It runs once at a time, and rests in between: for pause milliseconds, or as long as it took. */
export function refresher(load, pause) {
  let wanted = false;
  let busy = false;
  return async () => {
    wanted = true;
    if (busy) return;
    for (busy = true; wanted; ) {
      wanted = false;
      const began = Date.now();
      try {
        await load();
        if (answered.at > began) report({ reachable: true }); // a load may have had nothing to ask
      } catch (error) {
        const reachable = error instanceof Problem && error.status < 502; // from there on, it is a proxy's answer
        if (reachable) toast(error.message, "bad");
        report({ reachable });
      }
      await new Promise((wake) => setTimeout(wake, Math.max(pause, Math.min(Date.now() - began, 2000))));
    }
    busy = false;
  };
}
