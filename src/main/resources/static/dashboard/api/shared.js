import { useLayoutEffect, useState } from "preact/hooks";

/**
 * A value that the whole page shares.
 * @template T
 */
export class Shared {
  /** @type {Set<(value: T) => void>} */
  #listeners = new Set();

  /** @param {T} value */
  constructor(value) {
    this.value = value;
  }

  /** @param {T} value */
  set(value) {
    if (value === this.value) return;
    this.value = value;
    for (const listener of this.#listeners) listener(value);
  }

  /** @param {(value: T) => void} listener @returns {() => void} what ends the listening */
  listen(listener) {
    this.#listeners.add(listener);
    return () => void this.#listeners.delete(listener);
  }
}

/** The value, for a component that is drawn again when it changes. @template T @param {Shared<T>} shared */
export function useShared(shared) {
  const [, redraw] = useState(shared.value);
  useLayoutEffect(() => shared.listen(redraw), [shared]);
  return shared.value;
}
