import { path } from "../api/client.js";
import { count } from "../ui/format.js";
import { badge, gauge, link, name, notice } from "../ui/widgets.js";
/** @import { Image } from "../api/types.js" */

/** PostgreSQL stops taking writes shortly before this age. */
const WRAPAROUND_AGE = 2 ** 31;
/** The default of autovacuum_freeze_max_age. */
const OVERDUE_AGE = 200_000_000;

/** @param {string} image */
export const imageLink = (image) => link(path`#/images/${image}`, name(image));

/** @param {Image} image */
export function stateOf({ state, usable }) {
  if (usable) return badge("ready", "good");
  return badge(state === "stopped" ? "blocked" : state.replaceAll("_", " "), state === "fenced" ? "busy" : "warn");
}

/** @param {Image} image */
export const kindOf = ({ kind, slice }) => (slice ? `${kind} slice` : kind);

/** An age, and how far it is on the way to wraparound. @param {number | null | undefined} age */
export function ageOf(age) {
  if (age === null || age === undefined) return null;
  return gauge(count(age), age / WRAPAROUND_AGE, age < OVERDUE_AGE ? "var(--accent)" : "var(--bad)");
}

/** @param {{heldBackBy: string[]} | null | undefined} horizon */
export const holdsOn = (horizon) => horizon?.heldBackBy.map((hold) => notice("warn", `Some dead rows have to stay: ${hold}.`));
