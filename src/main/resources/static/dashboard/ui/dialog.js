import { h, render } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { button } from "./buttons.js";
import { Form } from "./form.js";
/** @import { ComponentChildren as Content } from "preact" */
/** @import { FormProps } from "./form.js" */
/** @typedef {FormProps & {title: string, dismiss?: string | null}} DialogProps */

/** Shows a view that has a `dialog` at its root, and drops it when that closes. @param {Content} view */
export function openDialog(view) {
  const host = document.body.appendChild(document.createElement("div"));
  host.addEventListener("close", () => {
    render(null, host);
    host.remove();
  }, { capture: true });
  render(view, host);
}

export const closeDialog = () => /** @type {HTMLDialogElement | null} */ (document.querySelector("dialog[open]"))?.close();

/** A modal form, which closes once it is submitted. @param {DialogProps} props @param {Content[]} content */
export const dialog = (props, ...content) => h(Dialog, props, ...content);

/** @param {DialogProps} props */
function Dialog({ title, dismiss = "Close", submit, ...form }) {
  const element = useRef(/** @type {HTMLDialogElement | null} */ (null));
  useLayoutEffect(() => element.current?.showModal(), []);
  const close = () => element.current?.close();
  return h("dialog", { ref: element, class: "card", "aria-label": title },
    h("h2", null, title),
    h(Form, { ...form, submit: (data) => submit(data).then(close), otherButton: dismiss && button(dismiss, close) }));
}

/**
 * Asks before something that cannot be undone. The focus starts on the button that declines.
 * @param {string} question
 * @param {string} consequence
 * @param {string} action
 * @param {() => Promise<unknown>} submit
 */
export function confirmFirst(question, consequence, action, submit) {
  openDialog(dialog({ title: question, action, submit, destroys: true }, h("p", null, consequence)));
}
