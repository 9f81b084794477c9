import { h } from "preact";
import { useEffect } from "preact/hooks";
/** @import { ComponentChildren as Content } from "preact" */
/** @import { Resource } from "../api/resource.js" */
/** @typedef {{label: string, colour: string}} Series */

/** @type {Record<string, string>} */
const TONES = { succeeded: "good", running: "busy", failed: "bad", cancelled: "warn" };

/** A user's name for something, kept from reordering the text around it. @param {string} text */
export const name = (text) => h("bdi", { class: "name" }, text);

/** @param {string} href @param {Content[]} content */
export const link = (href, ...content) => h("a", { href }, ...content);

/** @param {string} state @param {string} [tone] */
export const badge = (state, tone = TONES[state] ?? "") => h("span", { class: `badge ${tone}` }, state);

/** @param {"good" | "busy" | "warn" | "bad"} tone @param {string} text @param {Content[]} more */
export const notice = (tone, text, ...more) => h("div", { class: `notice ${tone}` }, paragraphs(text), ...more);

/** The service indents the commands in its messages. @param {string} text */
export const paragraphs = (text) => text.split("\n").map((line) => (line.startsWith("  ") ? command(line.trim()) : h("p", null, line)));

/** Text to be copied whole. @param {string} text */
export const command = (text) => h("code", { class: "command" }, text);

/** @param {unknown} error undefined if all is well */
export function failure(error) {
  const text = error instanceof Error ? error.message : String(error);
  return h("div", { class: "failure", role: "alert" }, error !== undefined && notice("bad", text));
}

/** @param {Content[]} content */
export const stack = (...content) => h("div", { class: "stack" }, ...content);

/** @param {Content[]} content */
export const row = (...content) => h("div", { class: "row" }, ...content);

/** @param {Content[]} content */
export const card = (...content) => h("section", { class: "card stack" }, ...content);

/** @param {Content[]} content */
export const muted = (...content) => h("p", { class: "muted" }, ...content);

/**
 * A resource's view once it is there, below its error if it has one.
 * @template T
 * @param {Resource<T>} resource
 * @param {(value: T) => Content} view
 */
export function loaded({ value, error }, view) {
  return stack(failure(error), value === undefined ? error === undefined && muted("Loading…") : view(value));
}

/** A page's title, which also names its tab. @param {string} title @param {Content} subtitle @param {Content[]} actions */
export function heading(title, subtitle, ...actions) {
  return row(h("div", { class: "grow" }, h(Title, { title }), muted(subtitle)), ...actions);
}

/** @param {{title: string}} props */
function Title({ title }) {
  useEffect(() => {
    document.title = `${title} · coldvac`;
    return () => void (document.title = "coldvac");
  }, [title]);
  return h("h1", null, title);
}

/** A card's title. @param {string} title @param {Content} subtitle @param {Content[]} tools */
export function caption(title, subtitle, ...tools) {
  return row(h("div", { class: "grow" }, h("h2", null, title), subtitle && muted(subtitle)), ...tools);
}

/** @param {string} table @param {string} database @param {string} mode @param {string} [remark] */
export function tableTitle(table, database, mode, remark) {
  return row(h("h2", null, name(table)), muted("in ", name(database), remark && ` · ${remark}`), mode !== "normal" && badge(mode, "warn"));
}

/** Labelled figures. Those without a value are left out. @param {Record<string, Content>} figures */
export function facts(figures) {
  const known = Object.entries(figures).filter(([, value]) => value);
  return h("dl", { class: "facts" }, known.map(([label, value]) => h("div", { key: label }, h("dt", null, label), h("dd", null, value))));
}

/** @param {{share: number, colour: string, title?: string}[]} parts @param {string} [style] */
export function bar(parts, style = "") {
  const pieces = parts.map(({ share, colour, title }) =>
    h("span", { title, style: { width: `${100 * Math.min(1, share || 0)}%`, background: colour } }));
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
  return h("ul", { class: "legend" }, series.map(({ label, colour }) => h("li", null, h("i", { style: { background: colour } }), label)));
}
