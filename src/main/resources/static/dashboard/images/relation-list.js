import { h, replace } from "../dom.js";
import { input, tick } from "../form.js";
import { bytes } from "../format.js";
import { figure, Table } from "../table.js";
import { card, gauge, name, notice } from "../widgets.js";
import { keyOf } from "./dead-space.js";
import { ageOf } from "./images-page.js";
/** @import { Relation, RelationList, TableFigures } from "../types.js" */

const SYSTEM_SCHEMA = /^(pg_catalog|information_schema)\./;

/**
 * An image's tables by dead space, then by XID age.
 * @param {(preset: {database: string, table: string}) => void} vacuum
 * @param {HTMLElement} measure the button that fills the column of dead space
 */
export function relationList(vacuum, measure) {
  /** @type {Relation[]} */
  let relations = [];
  /** @type {Map<string, TableFigures | "vacuumed">} */
  let dead = new Map();

  /** @param {Relation} relation */
  const deadBytes = (relation) => {
    const figures = dead.get(keyOf(relation));
    return typeof figures === "object" ? figures.deadTupleLen : -1;
  };
  /** @param {Relation} relation */
  const deadCell = (relation) => {
    const figures = dead.get(keyOf(relation));
    if (typeof figures !== "object") return h("span", { class: "muted" }, figures ?? "not measured");
    return gauge(bytes(figures.deadTupleLen), figures.deadTuplePercent / 100, "var(--dead)");
  };
  /** @param {Relation} relation */
  const vacuumButton = (relation) => h("button", {
    class: "link",
    "aria-label": `Vacuum ${relation.name}`,
    "data-key": keyOf(relation),
    click: () => vacuum({ database: relation.database, table: relation.name }),
  }, "Vacuum…");
  /** @type {Table<Relation>} */
  const table = new Table("Tables", [
    { title: "Table", cell: (it) => name(it.owner ? `${it.owner} (TOAST)` : it.name), order: (it) => it.owner ?? it.name },
    { title: "Database", cell: (it) => name(it.database), order: (it) => it.database },
    figure("Size", (it) => it.bytes, bytes),
    figure("Index size", (it) => it.totalBytes - it.bytes, bytes),
    { title: "Dead space", cell: deadCell, order: deadBytes, numeric: true },
    { title: "XID age", cell: (it) => ageOf(it.xidAge), order: (it) => it.xidAge, numeric: true },
    { title: "Action", cell: vacuumButton, untitled: true },
  ], { empty: "No such tables.", sortedBy: "Dead space", pageRows: 15 });

  const filter = input("filter", { type: "search", placeholder: "Filter", "aria-label": "Filter tables" });
  const system = input("system", { type: "checkbox" });
  const draw = () => {
    const wanted = filter.value.trim().toLowerCase();
    table.show(relations.filter(({ database, name, owner, bytes }) =>
      // Most TOAST tables stay empty, and would crowd out the rest.
      (system.checked || (!SYSTEM_SCHEMA.test(owner ?? name) && (!owner || bytes > 0)))
        && `${database} ${name} ${owner ?? ""}`.toLowerCase().includes(wanted)));
  };
  filter.addEventListener("input", draw);
  system.addEventListener("change", draw);
  const warnings = h("div", { class: "stack" });
  const tools = h("div", { class: "row" }, h("h2", { class: "grow" }, "Tables"), tick("System tables", system), filter, measure);
  const element = card(tools, warnings, table.element);
  element.hidden = true;

  return {
    element,
    /** @param {RelationList} list @param {typeof dead} measured */
    show(list, measured) {
      relations = list.relations.toSorted((a, b) => b.xidAge - a.xidAge);
      dead = measured;
      element.hidden = false;
      replace(warnings, list.warnings.map((warning) => notice("warn", warning)));
      draw();
    },
  };
}
