import { request } from "./api.js";

// The server gives a sign of life every 3 s.
const silence = 8000;

/**
 * Follows the event stream for ever, resuming where it broke off. It uses fetch, since EventSource cannot send a token.
 * A hidden tab lets its connection go: a browser has only six for each server.
 */
export async function follow({ onEvent, onLive }) {
  let lastID = "";
  let connection;
  document.addEventListener("visibilitychange", () => document.hidden && connection?.abort());

  for (let failures = 0; ; failures++) {
    while (document.hidden) await new Promise((wake) => document.addEventListener("visibilitychange", wake, { once: true }));
    connection = new AbortController();
    let watchdog = setTimeout(() => connection.abort(), silence);
    try {
      const response = await request("stream/queue", { signal: connection.signal, headers: lastID ? { "Last-Event-ID": lastID } : {} });
      const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
      for (let text = ""; ; ) {
        const { value, done } = await reader.read();
        clearTimeout(watchdog);
        if (done) break;
        watchdog = setTimeout(() => connection.abort(), silence);
        failures = 0;
        onLive(true);
        const frames = (text + value).split("\n\n");
        text = frames.pop();
        for (const { id, event, data } of frames.map(parse).filter((frame) => frame.event)) {
          lastID = id;
          onEvent(event, JSON.parse(data));
        }
      }
    } catch {
      clearTimeout(watchdog); // the light says that the stream is down
    }
    onLive(false);
    await new Promise((wake) => setTimeout(wake, Math.min(500 * 2 ** failures, 5000)));
  }
}

function parse(frame) {
  return Object.fromEntries(frame.split("\n").map((line) => [line.slice(0, line.indexOf(":")), line.slice(line.indexOf(":") + 2)]));
}
