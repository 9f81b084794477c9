import { h } from "../dom.js";
import { bytes, count, counted, duration } from "../format.js";
import { figure, Table } from "../table.js";
import { card, facts, gauge, name, notice } from "../widgets.js";
/** @import { Finding, InspectResult, TableFigures, VerifyResult } from "../types.js" */

/** @param {VerifyResult} result */
export function verifyResult({ findings, findingCount, tables, indexes, pages, elapsedMillis }) {
  /** @type {Table<Finding>} */
  const list = new Table("Findings", [
    { title: "Kind", cell: (it) => it.type.toLowerCase().replaceAll("_", " ") },
    { title: "Finding", cell: (it) => name(it.message) },
  ]);
  return card(
    facts({ Time: duration(elapsedMillis), Tables: count(tables), Indexes: count(indexes), Pages: count(pages) }),
    findingCount === 0 ? notice("good", "No damage found.") : [h("h2", {}, counted(findingCount, "finding")), list.show(findings)]);
}

/** @param {InspectResult} result */
export function inspectResult({ horizon, relations, elapsedMillis }) {
  /** @type {Table<TableFigures>} */
  const list = new Table("Inspected tables", [
    { title: "Table", cell: (it) => name(it.name), order: (it) => it.name },
    { title: "Database", cell: (it) => name(it.database), order: (it) => it.database },
    figure("Size", (it) => it.tableLen, bytes),
    figure("Live rows", (it) => it.tupleCount),
    figure("Dead rows", (it) => it.deadTupleCount),
    {
      ...figure("Dead space", (/** @type {TableFigures} */ it) => it.deadTupleLen),
      cell: (it) => gauge(bytes(it.deadTupleLen), it.deadTuplePercent / 100, "var(--dead)"),
    },
    figure("Free space", (it) => it.freeSpace, bytes),
    figure("XID age", (it) => it.xidAge),
  ], { sortedBy: "Dead space", pageRows: 20 });
  return card(
    facts({
      Time: duration(elapsedMillis),
      Tables: count(relations.length),
      "Dead space": bytes(relations.reduce((total, it) => total + it.deadTupleLen, 0)),
      "Horizon's XID age": count(horizon.xidAge),
    }),
    horizon.heldBackBy.map((hold) => notice("warn", `Some dead rows have to stay: ${hold}.`)),
    list.show(relations));
}
