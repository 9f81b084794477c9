// Options as people type and read them: `name=value, name=value`. The service judges the names and the values.

/** @typedef {[name: string, value: unknown]} Entry */

/** A JSON object, a name in double quotes, or any character but a comma. */
const ITEM = /(?:\{(?:"(?:\\.|[^"\\])*"|[^}"])*\}?|"[^"]*"?|[^,"{])+/g;

/** A JSON string, with its colon if it is a key. */
const STRING = /"(?:\\.|[^"\\])*"(?:\s*:)?/g;

/** Splits at the commas outside double quotes and braces. @param {string} text */
export const splitList = (text) => (text.match(ITEM) ?? []).map((item) => item.trim()).filter((item) => item);

/** @param {unknown} value */
export const writeValue = (value) => (typeof value === "object" ? JSON.stringify(value) : String(value));

/** @param {Record<string, unknown>} options */
export const writeOptions = (options) => Object.entries(options).map(([name, value]) => `${name}=${writeValue(value)}`).join(", ");

/** An item without a name is one more value of the option before it. @param {string} text */
export function readOptions(text) {
  /** @type {Entry[]} */
  const entries = [];
  for (const item of splitList(text)) {
    const earlier = entries.at(-1);
    const [name, value] = earlier && !item.includes("=") ? [earlier[0], item] : splitOption(item);
    entries.push([name, readValue(name, value)]);
  }
  return entries;
}

/** @param {string} text */
export function splitOption(text) {
  const at = text.indexOf("=");
  if (at < 1) throw new Error(`Write "${text}" as name=value.`);
  return [text.slice(0, at).trim(), text.slice(at + 1).trim()];
}

/** @param {string} name @param {string} text @returns {unknown} */
export function readValue(name, text) {
  if (!text.startsWith("{")) return text;
  const value = readJson(name, text);
  // JSON.parse keeps only the last value of a key, so the keys are taken from the text.
  const keys = (text.match(STRING) ?? []).filter((it) => it.endsWith(":")).map((it) => JSON.parse(it.slice(0, -1)));
  const repeated = keys.find((key, i) => keys.indexOf(key) < i);
  if (repeated !== undefined) throw new Error(`${name} is given twice for "${repeated}". Keep one.`);
  return value;
}

/** @param {string} name @param {string} text @returns {unknown} */
function readJson(name, text) {
  try {
    return JSON.parse(text);
  } catch {
    throw new Error(`The value of ${name} is not JSON. Write it as in {"orders": 0}.`);
  }
}

/** An object would keep only the last of two entries, and so could turn a dry run into a real one. @param {Entry[]} entries */
export function eachOnce(entries) {
  const values = new Map();
  for (const [name, value] of entries) {
    if (values.has(name)) {
      throw new Error(`${name} is given twice, as ${writeValue(values.get(name))} and as ${writeValue(value)}. Give each option once, as name=value.`);
    }
    values.set(name, value);
  }
  return Object.fromEntries(values);
}
