import { h, replace } from "./dom.js";
import { button, notice } from "./widgets.js";
/** @import { Attributes, Child } from "./dom.js" */

/** @param {string} label @param {HTMLElement} control @param {string} [hint] */
export function field(label, control, hint) {
  return h("label", { class: "field" }, h("span", {}, label), control, hint && h("small", {}, hint));
}

/** @param {string} name @param {Attributes} attributes */
export const input = (name, attributes = {}) => h("input", { name, autocomplete: "off", spellcheck: "false", ...attributes });

/** @param {string} label @param {HTMLInputElement} box */
export const tick = (label, box) => h("label", {}, box, ` ${label}`);

/** @param {string} name @param {[value: string, label: string][]} choices @param {string} [chosen] */
export function select(name, choices, chosen) {
  return h("select", { name }, choices.map(([value, label]) => h("option", { value, selected: value === chosen }, label)));
}

/** Splits at the commas outside double quotes, since an SQL name may hold one. @param {string} text */
export function splitList(text) {
  return (text.match(/(?:"[^"]*(?:"|$)|[^,"])+/g) ?? []).map((item) => item.trim()).filter((item) => item);
}

/** Reads `name=value` entries. The service judges both sides. @param {string[]} entries */
export function parseSettings(entries) {
  return Object.fromEntries(entries.map((entry) => {
    const at = entry.indexOf("=");
    if (at < 1) throw new Error(`Write "${entry}" as name=value.`);
    return [entry.slice(0, at).trim(), entry.slice(at + 1).trim()];
  }));
}

/**
 * Opens a form in a modal dialog. If `submit` throws, the form stays as it was filled in and shows why.
 * @param {string} title
 * @param {string} action the label of the button that submits
 * @param {Child[]} fields
 * @param {() => Promise<unknown>} submit
 */
export function openForm(title, action, fields, submit) {
  const failure = h("div", { class: "failure", role: "alert" });
  const dialog = h("dialog", { class: "card", "aria-label": title });
  const buttons = h("div", { class: "row" }, button("Close", () => dialog.close()), h("button", { class: "primary" }, action));
  const form = h("form", { class: "stack" }, h("h2", {}, title), fields, failure, buttons);
  dialog.append(form);
  dialog.addEventListener("close", () => dialog.remove());
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    if (form.ariaBusy === "true") return;
    form.ariaBusy = "true";
    try {
      await submit();
      dialog.close();
    } catch (error) {
      replace(failure, notice("bad", messageOf(error)));
    } finally {
      form.ariaBusy = "false";
    }
  });
  document.body.append(dialog);
  dialog.showModal();
}

/** @param {unknown} error */
export const messageOf = (error) => (error instanceof Error ? error.message : String(error));
