export const BLOCK_BYTES = 8192;

const whole = new Intl.NumberFormat("en", { maximumFractionDigits: 0 });
const short = new Intl.NumberFormat("en", { maximumSignificantDigits: 3 });
const clock = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "medium" });

/** @param {number} value */
export const count = (value) => whole.format(value);

/** @param {number} value @param {string} noun */
export const counted = (value, noun) => `${count(value)} ${noun}${value === 1 ? "" : "s"}`;

/** @param {number} value out of 100 */
export const percent = (value) => `${Math.floor(value)}%`;

/** @param {string} instant */
export const time = (instant) => clock.format(new Date(instant));

/** In PostgreSQL's units, which are powers of 1024. @param {number} value */
export function bytes(value) {
  const units = ["B", "kB", "MB", "GB", "TB"];
  const power = Math.min(units.length - 1, Math.floor(Math.log2(Math.max(1, value)) / 10));
  return `${(value >= 1000 * 1024 ** power ? whole : short).format(value / 1024 ** power)} ${units[power]}`;
}

/** @param {number} millis */
export function duration(millis) {
  if (millis < 1000) return `${short.format(Math.round(millis * 100) / 100)} ms`;
  if (millis < 60_000) return `${short.format(millis / 1000)} s`;
  const seconds = Math.round(millis / 1000);
  const minutes = Math.floor(seconds / 60);
  return minutes < 60 ? `${minutes} min ${seconds % 60} s` : `${Math.floor(minutes / 60)} h ${minutes % 60} min`;
}

/** @template Row @param {Row[]} rows @param {(row: Row) => number} value */
export const sum = (rows, value) => rows.reduce((total, row) => total + value(row), 0);
