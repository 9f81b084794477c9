import { createContext, h } from "preact";
import { useContext, useEffect, useRef, useState } from "preact/hooks";
import { connected, Unreachable } from "../api/client.js";

/**
 * @typedef {object} Look
 * @property {string} [style] primary, danger or link
 * @property {string} [spoken] its name for a screen reader, where the label alone does not tell it from others
 * @property {boolean} [busy] ignores presses, but keeps the keyboard's focus
 * @property {boolean} [forbidden]
 */

/** Whether the token allows more than looking. */
export const MayOperate = createContext(false);

/** @param {MouseEvent} event */
export const isSecondClick = (event) => event.detail > 1;

/** @param {string} label @param {() => unknown} press @param {Look} look */
export function button(label, press, { style, spoken, busy, forbidden } = {}) {
  return h("button", {
    type: "button",
    class: style,
    disabled: forbidden,
    title: forbidden ? "This needs the operate token." : undefined,
    "aria-label": spoken,
    "aria-disabled": busy,
    onClick: (/** @type {MouseEvent} */ event) => busy || isSecondClick(event) || press(),
  }, label);
}

/** A button for something that the read token may not do. @param {string} label @param {() => unknown} press @param {Look} look */
export const operateButton = (label, press, look = {}) => h(OperateButton, { label, press, look });

/** @param {{label: string, press: () => unknown, look: Look}} props */
function OperateButton({ label, press, look }) {
  return button(label, press, { ...look, forbidden: !useContext(MayOperate) });
}

/** Runs one piece of work at a time, and keeps its error until the next, or until that no longer holds. */
export function useAction() {
  const [state, setState] = useState(/** @type {{busy?: boolean, error?: unknown}} */ ({}));
  // The state is a frame late, and a second press can come sooner.
  const running = useRef(false);
  useEffect(() => connected.listen((back) => back && setState((last) => (last.error instanceof Unreachable ? {} : last))), []);
  return {
    ...state,
    clear: () => setState(({ busy }) => ({ busy })),
    /** @param {() => Promise<unknown>} work */
    async run(work) {
      if (running.current) return;
      running.current = true;
      setState({ busy: true });
      try {
        await work();
        setState({});
      } catch (error) {
        setState({ error });
      } finally {
        running.current = false;
      }
    },
  };
}
