// The server's API. Everything goes through fetch, which can carry the token.

import { byId } from "./dom.js";
import { t } from "./labels.js";
import { recall, remember } from "./storage.js";

const LAST_EVENTS = ["finished", "interrupted", "error"];
const LONGEST_WAIT_MS = 8000;
let signingIn = null;

export class ApiError extends Error {
  constructor(message, status) {
    super(message);
    this.status = status;
  }
}

export async function request(method, path, { body, headers, signal } = {}) {
  const token = recall("token");
  const isJson = body && !(body instanceof FormData);
  const response = await fetch(`api/${path}`, {
    method,
    signal,
    body: isJson ? JSON.stringify(body) : body,
    headers: {
      ...headers,
      ...(isJson && { "Content-Type": "application/json" }),
      ...(token && { Authorization: `Bearer ${token}` }),
    },
  }).catch((error) => {
    throw signal?.aborted ? error : new ApiError(t("offline"), 0);
  });
  if (response.status === 401) {
    if (token === recall("token")) await (signingIn ??= signIn(Boolean(token)));
    return request(method, path, { body, headers, signal });
  }
  if (response.ok) return response;
  const reply = await response.json().catch(() => null);
  throw new ApiError(reply?.error?.message ?? `HTTP ${response.status}`, response.status);
}

export const get = async (path) => (await request("GET", path)).json();

export const post = async (path, body, signal) => (await request("POST", path, { body, signal })).json();

export const remove = (path) => request("DELETE", path);

export async function download(path, name = "") {
  const response = await request("GET", path);
  const anchor = document.createElement("a");
  anchor.download = name || response.headers.get("Content-Disposition").split('"')[1];
  anchor.href = URL.createObjectURL(await response.blob());
  anchor.click();
  setTimeout(() => URL.revokeObjectURL(anchor.href), 60_000);
}

/** Each event of a run, once. After a broken connection it tells so, and goes on where it was. */
export async function* follow(runId, signal) {
  let lastId = "";
  for (let wait = 500; ; wait = Math.min(2 * wait, LONGEST_WAIT_MS)) {
    // A browser opens six connections to a server, so a tab that nobody sees gives up its own.
    while (document.hidden) await new Promise((resolve) => document.addEventListener("visibilitychange", resolve, { once: true }));
    const hidden = new AbortController();
    document.addEventListener("visibilitychange", () => hidden.abort(), { signal: hidden.signal });
    try {
      const options = { headers: { "Last-Event-ID": lastId }, signal: AbortSignal.any([signal, hidden.signal]) };
      const response = await request("GET", `runs/${runId}/events`, options);
      yield { type: "connected" };
      for await (const [id, event] of framesOf(response)) {
        [lastId, wait] = [id || lastId, 250];
        yield event;
        if (LAST_EVENTS.includes(event.type)) return;
      }
    } catch (error) {
      if (signal.aborted) return;
      if (hidden.signal.aborted) continue;
      if (error.status >= 400 && error.status < 429) return yield { type: "error", error };
    } finally {
      hidden.abort();
    }
    yield { type: "disconnected" };
    await new Promise((resolve) => setTimeout(resolve, wait));
  }
}

async function* framesOf(response) {
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let rest = "";
  for (let piece; !(piece = await reader.read()).done; ) {
    const frames = (rest + piece.value).split("\n\n");
    rest = frames.pop();
    for (const frame of frames) {
      const [, id, data] = frame.match(/^(?:id: (.*)\n)?data: ([^\n]*)$/) ?? [];
      if (data) yield [id, JSON.parse(data)];
    }
  }
}

function signIn(wasWrong) {
  const dialog = byId("sign-in");
  byId("token-wrong").hidden = !wasWrong;
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.onclose = () => {
      remember("token", byId("token").value.replace(/[^ -~]/g, "").trim());
      byId("token").value = "";
      signingIn = null;
      resolve();
    };
  });
}
