import { h } from "preact";
import { isSecondClick, useAction } from "./buttons.js";
import { failure } from "./widgets.js";
/** @import { ComponentChildren as Content, JSX } from "preact" */
/** @typedef {[value: string, label: string]} Choice */

/**
 * @typedef {object} FormProps
 * @property {string} action the label of the button that submits
 * @property {(data: FormData) => Promise<unknown>} submit if it throws, the form stays as it was filled in and shows why
 * @property {boolean} [destroys]
 * @property {Content} [otherButton]
 * @property {Content} [children]
 */

/** @param {FormProps} props */
export function Form({ action, submit, destroys, otherButton, children }) {
  const { run, busy, error } = useAction();
  /** @param {Event} event */
  const onSubmit = (event) => {
    event.preventDefault();
    const data = new FormData(/** @type {HTMLFormElement} */ (event.currentTarget));
    void run(() => submit(data));
  };
  /** @param {MouseEvent} event */
  const onClick = (event) => isSecondClick(event) && event.preventDefault();
  return h("form", { class: "stack", onSubmit },
    h("fieldset", { class: "stack" }, children),
    failure(error),
    h("div", { class: "row end" }, otherButton, h("button", { class: destroys ? "danger" : "primary", "aria-disabled": busy, onClick }, action)));
}

/** What was typed in a field, without the spaces that a paste brings along. @param {FormData} data @param {string} name */
export const textOf = (data, name) => String(data.get(name) ?? "").trim();

/** @param {string} label @param {Content} control @param {string} [hint] */
export function field(label, control, hint) {
  return h("label", { class: "field" }, h("span", null, label), control, hint && h("small", null, hint));
}

/** @param {string} name @param {JSX.InputHTMLAttributes<HTMLInputElement>} attributes */
export const input = (name, attributes = {}) => h("input", /** @type {{}} */ ({ name, autocomplete: "off", spellcheck: false, ...attributes }));

/** @param {string} label @param {string} name @param {JSX.InputHTMLAttributes<HTMLInputElement>} attributes */
export const tick = (label, name, attributes = {}) => h("label", { class: "tick" }, input(name, { type: "checkbox", ...attributes }), label);

/**
 * @param {string} name
 * @param {(Choice | string)[]} choices
 * @param {{chosen?: string | null, onChoice?: (value: string) => void, spoken?: string}} options
 */
export function select(name, choices, { chosen, onChoice, spoken } = {}) {
  const options = choices
    .map((choice) => (typeof choice === "string" ? [choice, choice] : choice))
    .map(([value, label]) => h("option", { key: value, value, selected: value === chosen }, label));
  /** @param {Event} event */
  const onChange = (event) => onChoice?.(/** @type {HTMLSelectElement} */ (event.currentTarget).value);
  return h("select", { name, "aria-label": spoken, onChange }, options);
}
