import { get, Refusal } from "./api.js";

const RETRY_MILLIS = 2000;
const UNAVAILABLE = [502, 503, 504];

/**
 * Shows a resource now and whenever it changes, until `show` returns true or the page is left.
 * It outlasts a restart of the service, as jobs do.
 * @param {string} route
 * @param {number} millis between two requests
 * @param {AbortSignal} signal
 * @param {(resource: any) => boolean | void} show
 */
export async function watch(route, millis, signal, show) {
  let shown = "";
  for (;;) {
    const resource = await getPatiently(route, signal);
    const text = JSON.stringify(resource);
    if (text !== shown && show(resource)) return resource;
    shown = text;
    await pause(document.hidden ? Math.max(millis, RETRY_MILLIS) : millis);
  }
}

/** @param {string} route @param {AbortSignal} signal */
async function getPatiently(route, signal) {
  try {
    for (;;) {
      try {
        return await get(route, signal);
      } catch (error) {
        if (signal.aborted || (error instanceof Refusal && !UNAVAILABLE.includes(error.status))) throw error;
        announce("The service does not answer. Trying again…");
        await pause(RETRY_MILLIS);
      }
    }
  } finally {
    announce("");
  }
}

/** @param {string} text */
function announce(text) {
  const banner = document.getElementById("connection");
  if (banner && banner.textContent !== text) banner.textContent = text;
}

/** @param {number} millis */
const pause = (millis) => new Promise((resolve) => setTimeout(resolve, millis));
