import { useEffect, useState } from "preact/hooks";
import { call, changes, isRefusal, Unreachable } from "./client.js";
import { useShared } from "./shared.js";

const RETRY_MILLIS = 2000;
const HIDDEN_MILLIS = 5000;

/**
 * @template T
 * @typedef {{value?: T, error?: unknown}} Resource
 */

/**
 * What the service has at a route. A failed request is repeated, and the last value stays meanwhile, so that a page
 * outlasts a restart of the service, as jobs do.
 * @param {string | null} route null for nothing
 * @param {object} when
 * @param {number} [when.every] milliseconds between two requests; without it there is one
 * @param {(value: any) => boolean} [when.until] ends the requests
 * @param {string} [when.version] asks again whenever it differs
 * @returns {Resource<any>}
 */
export function useResource(route, { every, until, version } = {}) {
  const [known, setKnown] = useState(/** @type {Resource<any> & {route?: string, text?: string}} */ ({}));
  const changed = useShared(changes);
  useEffect(() => {
    if (route === null) return;
    const visit = new AbortController();
    let timer = 0;
    const ask = async () => {
      let pause = every;
      try {
        const text = await (await call(route, { signal: visit.signal })).text();
        if (visit.signal.aborted) return;
        const value = JSON.parse(text);
        setKnown((last) => (last.route === route && last.text === text ? last : { route, text, value }));
        if (until?.(value)) return;
      } catch (error) {
        if (visit.signal.aborted) return;
        const gone = isRefusal(error, 404) || isRefusal(error, 401);
        // The banner tells of a service that does not answer.
        if (!(error instanceof Unreachable)) {
          setKnown((last) => ({ route, error, value: last.route === route && !gone ? last.value : undefined }));
        }
        pause = RETRY_MILLIS;
      }
      if (pause) timer = setTimeout(ask, document.hidden ? HIDDEN_MILLIS : pause);
    };
    void ask();
    return () => {
      visit.abort();
      clearTimeout(timer);
    };
  }, [route, version, every && changed]);
  return known.route === route ? known : {};
}
