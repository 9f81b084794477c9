import { useState } from "preact/hooks";
import { input, tick } from "../ui/form.js";
import { row } from "../ui/widgets.js";

/** @param {string} table with its schema */
export const isSystemTable = (table) => /^(pg_catalog|pg_toast|information_schema)\./.test(table);

/** Narrows a list of tables. @param {string} list what a screen reader calls it */
export function useTableFilter(list) {
  const [text, setText] = useState("");
  const [system, setSystem] = useState(false);
  return {
    controls: row(
      tick("System tables", "system", { onChange: (event) => setSystem(event.currentTarget.checked) }),
      input("filter", { type: "search", placeholder: "Filter", "aria-label": `Filter ${list}`, onInput: (event) => setText(event.currentTarget.value) })),
    /** @param {string} names @param {boolean} minor shown only with the system tables */
    passes: (names, minor) => (system || !minor) && names.toLowerCase().includes(text.trim().toLowerCase()),
  };
}
