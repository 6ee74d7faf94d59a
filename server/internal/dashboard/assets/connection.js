import { Problem } from "./api.js";
import { $, toast } from "./dom.js";

const words = { connecting: "Connecting", live: "Live", polling: "Polling", offline: "Offline" };
const known = { live: undefined, reachable: true };

export const isLive = () => known.live;

/** Updates the light with what has been learnt: whether the stream is live, or whether the server answers. */
export function report(news) {
  Object.assign(known, news);
  let state = known.live === undefined ? "connecting" : "polling";
  if (known.live) state = "live";
  else if (!known.reachable) state = "offline";
  if ($("connection").dataset.state === state) return;
  $("connection").dataset.state = state;
  $("connection").textContent = words[state];
}

/** Returns a function that asks for load to be run. It runs once at a time, and rests in between: for pause milliseconds, or as long as it took. */
export function refresher(load, pause) {
  let wanted = false;
  let busy = false;
  return async () => {
    wanted = true;
    if (busy) return;
    for (busy = true; wanted; ) {
      wanted = false;
      const began = performance.now();
      try {
        await load();
        report({ reachable: true });
      } catch (error) {
        const answered = error instanceof Problem && error.status < 502; // from there on, it is a proxy's answer
        if (answered) toast(error.message, "bad");
        report({ reachable: answered });
      }
      await new Promise((wake) => setTimeout(wake, Math.max(pause, Math.min(performance.now() - began, 2000))));
    }
    busy = false;
  };
}
