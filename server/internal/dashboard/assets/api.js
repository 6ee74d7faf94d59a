import { actorHeader } from "./actor.js";
import { ask, field } from "./dialog.js";

const tokenKey = "goapher.token";

/** An answer that is an error. Any other failure means that the server was not reached. */
export class Problem extends Error {
  constructor(status, body) {
    const details = (body.errors ?? []).map((error) => `${error.location}: ${error.message}`);
    super(details.join("; ") || body.detail || `the server answered ${status}`);
    this.status = status;
  }
}

/** When the server last answered a request. */
export const answered = { at: 0 };

async function send(path, init, token) {
  const response = await fetch(`api/v1/${path}`, {
    signal: init.method ? undefined : AbortSignal.timeout(20000), // a read that hangs must make way for the next
    ...init,
    headers: { ...init.headers, ...(token && { Authorization: `Bearer ${token}` }) },
  });
  if (response.status < 502) answered.at = Date.now();
  return response;
}

export async function request(path, init = {}) {
  for (;;) {
    const token = sessionStorage.getItem(tokenKey);
    const response = await send(path, init, token);
    if (response.ok) return response;
    if (response.status !== 401) throw new Problem(response.status, await response.json().catch(() => ({})));
    if (token === sessionStorage.getItem(tokenKey)) await signIn();
  }
}

// An integer beyond 2^53, such as an id in the state, keeps its digits.
const exactly = (_, value, context) => (typeof value === "number" && Math.abs(value) > Number.MAX_SAFE_INTEGER && context ? JSON.rawJSON(context.source) : value);

export const get = async (path) => JSON.parse(await (await request(path)).text(), exactly);

export async function post(path, body, headers = {}) {
  return (await request(path, { method: "POST", body, headers: { "Content-Type": "application/json", ...actorHeader(), ...headers } })).json();
}

/** Returns the header with which a request can be sent again after a lost answer, and make no second task. */
export const newKey = () => ({ "Idempotency-Key": crypto.getRandomValues(new Uint32Array(4)).join("-") });

export const taskPath = (id, action) => `tasks/${encodeURIComponent(id)}/${action}`;

/** Returns the JSON of plain values, and of objects that someone typed. Those go as typed, so that long numbers keep their digits. */
export function bodyOf(values, typed = {}) {
  const members = Object.entries(values).map(([name, value]) => `"${name}":${JSON.stringify(value)}`);
  for (const [name, text] of Object.entries(typed)) {
    if (!text?.trim()) continue;
    try {
      if (!text.trim().startsWith("{")) throw new Error("it must begin with {");
      JSON.parse(text);
    } catch (error) {
      throw new Error(`${name} is not a JSON object: ${error.message}`);
    }
    members.push(`"${name}":${text}`);
  }
  return `{${members.join(",")}}`;
}

let signingIn;

function signIn() {
  signingIn ??= ask({
    title: "Sign in",
    text: "This server asks for its token. It is kept until you close this tab.",
    fields: [field("Token", "input", { name: "token", type: "password", required: true, autocomplete: "current-password" })],
    confirm: "Sign in",
    required: true,
    async submit({ token }) {
      const fits = /^[!-~]+$/.test(token.trim()) && (await send("info", {}, token.trim())).status !== 401;
      if (!fits) throw new Error("That is not the server's token.");
      sessionStorage.setItem(tokenKey, token.trim());
    },
  }).finally(() => (signingIn = undefined));
  return signingIn;
}
