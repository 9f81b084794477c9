import { Shared } from "./shared.js";

const TOKEN = "coldvac.token";

/** The token, which is kept until the tab closes. */
export const token = new Shared(sessionStorage.getItem(TOKEN));
token.listen((value) => (value === null ? sessionStorage.removeItem(TOKEN) : sessionStorage.setItem(TOKEN, value)));

/** Whether the last request reached the service. */
export const connected = new Shared(true);

/** Counts the changes that this page has made, so that what it shows can catch up at once. */
export const changes = new Shared(0);

/** The service's own refusal. */
export class Refusal extends Error {
  /** @param {number} status @param {string} detail */
  constructor(status, detail) {
    super(detail);
    this.status = status;
  }
}

export class Unreachable extends Error {
  constructor() {
    super("The service did not answer: it is stopped, or the network is down. Try again when it is back.");
  }
}

/** @param {unknown} error @param {number} status */
export const isRefusal = (error, status) => error instanceof Refusal && error.status === status;

/**
 * A template tag that encodes what it is given, for the addresses of the API and of the pages.
 * @param {TemplateStringsArray} parts
 * @param {(string | number | boolean)[]} values
 */
export const path = (parts, ...values) => String.raw(parts, ...values.map(encodeURIComponent));

/** @param {string} route below /api/v1 @param {RequestInit} request @returns {Promise<Blob>} */
export async function call(route, request = {}, bearer = token.value) {
  let reply, body;
  try {
    reply = await fetch(`api/v1/${route}`, { ...request, headers: { ...request.headers, ...authorization(bearer) } });
    body = await reply.blob();
  } catch (error) {
    throw request.signal?.aborted ? error : lost();
  }
  if (!reply.ok) throw failureOf(reply.status, await body.text());
  connected.set(true);
  return body;
}

/** @param {string} method @param {string} route @param {object} [body] @returns {Promise<any>} */
export async function send(method, route, body) {
  const headers = { "Content-Type": "application/json" };
  const text = await (await call(route, { method, headers, body: JSON.stringify(body) })).text();
  changes.set(changes.value + 1);
  return text ? JSON.parse(text) : undefined;
}

/**
 * Streams files from the disk to the service. Not with fetch, which tells nothing of an upload's progress.
 * @param {string} route
 * @param {File[]} files
 * @param {AbortSignal} signal
 * @param {(share: number) => void} onProgress
 */
export async function upload(route, files, signal, onProgress) {
  signal.throwIfAborted();
  const form = new FormData();
  for (const file of files) form.append("file", file);
  const request = new XMLHttpRequest();
  request.open("PUT", `api/v1/${route}`);
  for (const [name, value] of Object.entries(authorization(token.value))) request.setRequestHeader(name, value);
  request.upload.addEventListener("progress", ({ loaded, total }) => onProgress(loaded / total));
  signal.addEventListener("abort", () => request.abort());
  await new Promise((resolve) => {
    request.addEventListener("loadend", resolve);
    request.send(form);
  });
  signal.throwIfAborted();
  if (request.status === 0) throw new Error("The upload broke off: the connection was lost, or a file could not be read. Send it again.");
  if (request.status >= 300) throw failureOf(request.status, request.responseText);
  changes.set(changes.value + 1);
}

/** @param {string | null} bearer @returns {Record<string, string>} */
const authorization = (bearer) => (bearer === null ? {} : { Authorization: `Bearer ${bearer}` });

/** @param {number} status @param {string} body */
function failureOf(status, body) {
  try {
    const { detail } = JSON.parse(body);
    connected.set(true);
    return new Refusal(status, String(detail ?? `The service answered with status ${status}.`));
  } catch {
    // The service's errors are all JSON, so this one is a proxy's.
    return status >= 502 ? lost() : new Refusal(status, `A proxy before the service answered with status ${status}.`);
  }
}

function lost() {
  connected.set(false);
  return new Unreachable();
}
