const TOKEN = "coldvac.token";

/** The service's own refusal, as opposed to a failure to reach it. */
export class Refusal extends Error {
  /** @param {number} status @param {string} detail */
  constructor(status, detail) {
    super(detail);
    this.status = status;
  }
}

export const hasToken = () => sessionStorage.getItem(TOKEN) !== null;

/** Keeps a token until the tab closes. @param {string} token */
export const keepToken = (token) => sessionStorage.setItem(TOKEN, token);

/**
 * A template tag that encodes what it is given, for the addresses of the API and of the pages.
 * @param {TemplateStringsArray} parts
 * @param {(string | number)[]} values
 */
export const path = (parts, ...values) => String.raw(parts, ...values.map(encodeURIComponent));

/** @param {string} route below /api/v1 @param {RequestInit} request @param {string | null} token */
export async function call(route, request = {}, token = sessionStorage.getItem(TOKEN)) {
  const headers = new Headers(request.headers);
  if (token !== null) headers.set("Authorization", `Bearer ${token}`);
  const reply = await fetch(`api/v1/${route}`, { ...request, headers });
  if (!reply.ok) {
    const problem = await reply.json().catch(() => ({}));
    throw new Refusal(reply.status, problem.detail ?? `The service answered with status ${reply.status}.`);
  }
  return reply;
}

/** @param {string} route @param {AbortSignal} [signal] @returns {Promise<any>} */
export const get = async (route, signal) => (await call(route, { signal })).json();

/** @param {string} method @param {string} route @param {object} [body] @returns {Promise<any>} */
export async function send(method, route, body) {
  const headers = { "Content-Type": "application/json" };
  return (await call(route, { method, headers, body: JSON.stringify(body) })).json();
}
