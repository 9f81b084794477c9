import { h, replace } from "./dom.js";
import { count } from "./format.js";
import { muted } from "./widgets.js";
/** @import { Child } from "./dom.js" */

/**
 * @template Row
 * @typedef {object} Column
 * @property {string} title
 * @property {(row: Row) => Child | Child[]} cell
 * @property {(row: Row) => number | string} [order] makes the column sortable
 * @property {boolean} [numeric] aligned to the right, and sorted from the largest down at first
 * @property {boolean} [untitled] the title is for screen readers only
 */

/** @template Row @param {string} title @param {(row: Row) => number} value @returns {Column<Row>} */
export function figure(title, value, format = count) {
  return { title, cell: (row) => format(value(row)), order: value, numeric: true };
}

/**
 * A sortable table that keeps its order when its rows change. An image can have thousands of tables, so it shows
 * a page of rows and offers more.
 * @template Row
 */
export class Table {
  element = h("div", { class: "stack" });
  /** @type {Row[]} */
  #rows = [];
  #columns;
  #label;
  #empty;
  #sortedBy;
  #descending;
  #pageRows;
  #limit;

  /**
   * @param {string} label
   * @param {Column<Row>[]} columns
   * @param {{empty?: string, sortedBy?: string, pageRows?: number}} options
   */
  constructor(label, columns, { empty = "None.", sortedBy, pageRows = 50 } = {}) {
    this.#label = label;
    this.#columns = columns;
    this.#empty = empty;
    this.#sortedBy = columns.find((column) => column.title === sortedBy);
    this.#descending = this.#sortedBy?.numeric ?? false;
    this.#pageRows = this.#limit = pageRows;
  }

  /** @param {Row[]} rows */
  show(rows = this.#rows) {
    this.#rows = rows;
    const head = h("thead", {}, h("tr", {}, this.#columns.map((column) => this.#header(column))));
    const body = h("tbody", {}, this.#sorted().slice(0, this.#limit).map((row) => this.#row(row)));
    const table = h("div", { class: "scroll" }, h("table", { "aria-label": this.#label }, head, body));
    replace(this.element, rows.length ? table : muted(this.#empty), rows.length > this.#limit && this.#more());
    return this.element;
  }

  #sorted() {
    const order = this.#sortedBy?.order;
    if (!order) return this.#rows;
    const sign = this.#descending ? -1 : 1;
    return this.#rows.toSorted((left, right) => {
      const [a, b] = [order(left), order(right)];
      return sign * (typeof a === "string" ? a.localeCompare(String(b)) : a - Number(b));
    });
  }

  /** @param {Row} row */
  #row(row) {
    return h("tr", {}, this.#columns.map((column) => h("td", { class: column.numeric && "number" }, column.cell(row))));
  }

  /** @param {Column<Row>} column */
  #header(column) {
    const sorted = column === this.#sortedBy;
    const click = () => {
      this.#descending = sorted ? !this.#descending : (column.numeric ?? false);
      this.#sortedBy = column;
      this.show();
    };
    const title = column.order
      ? h("button", { class: "link", "data-key": `sort ${column.title}`, click }, column.title)
      : h("span", { class: column.untitled && "unseen" }, column.title);
    const direction = this.#descending ? "descending" : "ascending";
    return h("th", { scope: "col", class: column.numeric && "number", "aria-sort": sorted && direction }, title);
  }

  #more() {
    const click = () => {
      this.#limit += Math.max(this.#pageRows, this.#limit);
      this.show();
    };
    const shown = `${count(this.#limit)} of ${count(this.#rows.length)}. `;
    return muted(shown, h("button", { class: "link", "data-key": "more", click }, "Show more"));
  }
}
