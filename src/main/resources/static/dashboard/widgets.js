import { h } from "./dom.js";
/** @import { Child } from "./dom.js" */
/** @typedef {{label: string, colour: string}} Series */

/** @type {Record<string, string>} */
const TONES = { succeeded: "good", running: "busy", failed: "bad", cancelled: "warn" };

/** A user's name for something, kept from reordering the text around it. @param {string} text */
export const name = (text) => h("bdi", { class: "name" }, text);

/** @param {string} state @param {string} [tone] */
export const badge = (state, tone = TONES[state] ?? "") => h("span", { class: `badge ${tone}` }, state);

/** The service indents the commands in its messages. @param {"good" | "busy" | "warn" | "bad"} tone @param {string} text */
export function notice(tone, text) {
  const lines = text.split("\n").map((line) => (line.startsWith("  ") ? h("code", {}, line.trim()) : h("p", {}, line)));
  return h("div", { class: `notice ${tone}` }, lines);
}

/** @param {(Child | Child[])[]} children */
export const card = (...children) => h("section", { class: "card stack" }, ...children);

/** @param {(Child | Child[])[]} children */
export const muted = (...children) => h("p", { class: "muted" }, ...children);

/** @param {string} label @param {() => unknown} click @param {string} [style] */
export const button = (label, click, style) => h("button", { type: "button", class: style, click }, label);

/** A page's title, which also names its tab. @param {string} title @param {Child} subtitle @param {Child[]} actions */
export function heading(title, subtitle, ...actions) {
  document.title = `${title} · coldvac`;
  return h("div", { class: "row" }, h("div", { class: "grow" }, h("h1", {}, title), muted(subtitle)), actions);
}

/** @param {string} table @param {string} database @param {string} mode @param {string} [remark] */
export function tableTitle(table, database, mode, remark) {
  const place = muted("in ", name(database), remark && ` · ${remark}`);
  return h("div", { class: "row" }, h("h2", {}, name(table)), place, mode !== "normal" && badge(mode, "warn"));
}

/** Labelled figures. Those without a value are left out. @param {Record<string, Child>} figures */
export function facts(figures) {
  const known = Object.entries(figures).filter(([, value]) => value);
  return h("dl", { class: "facts" }, known.map(([label, value]) => h("div", {}, h("dt", {}, label), h("dd", {}, value))));
}

/** @param {{share: number, colour: string, title?: string}[]} parts @param {string} [style] */
export function bar(parts, style = "") {
  const pieces = parts.map(({ share, colour, title }) =>
    h("span", { title, style: `width: ${100 * Math.min(1, share || 0)}%; background: ${colour}` }));
  return h("span", { class: `bar ${style}` }, pieces);
}

/** A figure with a small bar beside it. @param {string} text @param {number} share @param {string} colour */
export const gauge = (text, share, colour) => h("span", { class: "gauge" }, text, bar([{ share, colour }]));

/** @param {string} label @param {number} share @param {string} [style] */
export function progressBar(label, share, style) {
  const values = { "aria-label": label, "aria-valuenow": Math.floor(100 * Math.min(1, share || 0)) };
  return h("div", { role: "progressbar", ...values }, bar([{ share, colour: "var(--accent)" }], style));
}

/** @param {Series[]} series */
export function legend(series) {
  const entries = series.map(({ label, colour }) => h("li", {}, h("i", { style: `background: ${colour}` }), label));
  return h("ul", { class: "legend" }, entries);
}
