import { h } from "preact";
import { useState } from "preact/hooks";
import { button } from "./buttons.js";
import { count } from "./format.js";
import { muted, name, stack } from "./widgets.js";
/** @import { ComponentChildren as Content } from "preact" */

/**
 * @template Row
 * @typedef {object} Column
 * @property {string} title
 * @property {(row: Row) => Content} cell
 * @property {(row: Row) => number | string} [order] makes the column sortable
 * @property {boolean} [numeric] aligned to the right, and sorted from the largest down at first
 * @property {boolean} [untitled] the title is for screen readers only
 */

/**
 * @template Row
 * @typedef {object} Layout
 * @property {string} label
 * @property {Column<Row>[]} columns
 * @property {(row: Row) => string} [keyOf] keeps a row's focus and selection with it when rows come and go
 * @property {string} [empty]
 * @property {string} [sortedBy]
 * @property {number} [pageRows]
 */

/** @template Row @param {string} title @param {(row: Row) => number} value @returns {Column<Row>} */
export function figure(title, value, format = count) {
  return { title, cell: (row) => format(value(row)), order: value, numeric: true };
}

/** @template Row @param {string} title @param {(row: Row) => string} value @returns {Column<Row>} */
export function named(title, value) {
  return { title, cell: (row) => name(value(row)), order: value };
}

/**
 * A sortable table. An image can have thousands of tables, so it shows a page of rows and offers more.
 * @template Row
 * @param {Row[]} rows
 * @param {Layout<Row>} layout
 */
export const table = (rows, layout) => h(Table, { rows, ...layout });

/** @param {Layout<any> & {rows: any[]}} props */
function Table({ rows, label, columns, keyOf, empty = "None.", sortedBy, pageRows = 50 }) {
  const [sort, setSort] = useState({ title: sortedBy, reversed: false });
  const [limit, setLimit] = useState(pageRows);
  if (rows.length === 0) return muted(empty);
  const sorted = columns.find((column) => column.title === sort.title);
  const descending = (sorted?.numeric ?? false) !== sort.reversed;

  /** @param {Column<any>} column */
  const header = (column) => {
    const onClick = () => setSort({ title: column.title, reversed: column === sorted && !sort.reversed });
    const title = column.order
      ? h("button", { class: "link", onClick }, column.title)
      : h("span", { class: column.untitled ? "unseen" : undefined }, column.title);
    const direction = descending ? "descending" : "ascending";
    return h("th", { scope: "col", class: styleOf(column), "aria-sort": column === sorted ? direction : undefined }, title);
  };
  const body = inOrder(rows, sorted?.order, descending).slice(0, limit).map((row) =>
    h("tr", { key: keyOf?.(row) }, columns.map((column) => cell(column, row))));
  return stack(
    h("div", { class: "scroll" },
      h("table", { "aria-label": label }, h("thead", null, h("tr", null, columns.map(header))), h("tbody", null, body))),
    rows.length > limit
      && muted(`${count(limit)} of ${count(rows.length)}. `, button("Show more", () => setLimit(2 * limit), { style: "link" })));
}

/** On a narrow screen each cell shows its title. @template Row @param {Column<Row>} column @param {Row} row */
function cell(column, row) {
  const attributes = { class: styleOf(column), "data-title": column.untitled ? undefined : column.title };
  return h("td", attributes, column.cell(row));
}

/** @param {{numeric?: boolean}} column */
const styleOf = ({ numeric }) => (numeric ? "number" : undefined);

/** @template Row @param {Row[]} rows @param {Column<Row>["order"]} order @param {boolean} descending */
function inOrder(rows, order, descending) {
  if (!order) return rows;
  return rows.toSorted((left, right) => {
    const [a, b] = [order(left), order(right)];
    return (descending ? -1 : 1) * (typeof a === "string" ? a.localeCompare(String(b)) : a - Number(b));
  });
}
