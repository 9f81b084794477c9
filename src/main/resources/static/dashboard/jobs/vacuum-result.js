import { h, replace } from "../dom.js";
import { BLOCK_BYTES, bytes, count, counted, duration } from "../format.js";
import { phaseParts } from "../phases.js";
import { figure, Table } from "../table.js";
import { bar, card, facts, legend, muted, name, notice, tableTitle } from "../widgets.js";
import { heapMap } from "./heap-map.js";
/** @import { IndexResult, RelationResult, VacuumResult } from "../types.js" */

/** @param {VacuumResult} result */
export function vacuumResult({ relations, dryRun, io, elapsedMillis }) {
  /** @param {(relation: RelationResult) => number} value */
  const sum = (value) => relations.reduce((total, relation) => total + value(relation), 0);
  const totals = facts({
    Time: duration(elapsedMillis),
    "Rows removed": count(sum((it) => it.tuplesRemoved)),
    "Rows frozen": count(sum((it) => it.tuplesFrozen)),
    "Space freed": bytes(sum((it) => it.bytesFreed)),
    Truncated: bytes(BLOCK_BYTES * sum((it) => it.pagesBefore - it.pagesAfter)),
    Written: bytes(io.bytesWritten),
    WAL: bytes(io.walBytes),
  });
  const caveat = dryRun && notice("busy", "A dry run: this is what a vacuum would do. Nothing was written.");
  return h("div", { class: "stack" }, caveat, card(totals), relations.length > 0 && relationsOf(relations));
}

/** One table in detail, and the list from which to choose another. @param {RelationResult[]} relations */
function relationsOf(relations) {
  let chosen = relations.reduce((most, it) => (it.bytesFreed > most.bytesFreed ? it : most));
  const detail = card(detailOf(chosen));

  /** @param {RelationResult} relation */
  const chooser = (relation) => {
    const click = () => {
      chosen = relation;
      replace(detail, detailOf(chosen));
      table.show();
      detail.scrollIntoView({ block: "nearest" });
    };
    const state = { "aria-pressed": String(relation === chosen), "data-key": `${relation.database} ${relation.oid}` };
    return h("button", { class: "link", click, ...state }, name(relation.name));
  };
  /** @type {Table<RelationResult>} */
  const table = new Table("Vacuumed tables", [
    { title: "Table", cell: chooser, order: (it) => it.name },
    { title: "Database", cell: (it) => name(it.database), order: (it) => it.database },
    figure("Removed", (it) => it.tuplesRemoved),
    figure("Remaining", (it) => it.tuplesRemaining),
    figure("Not yet removable", (it) => it.tuplesNotRemovable),
    figure("Freed", (it) => it.bytesFreed, bytes),
    figure("Size", (it) => it.pagesAfter * BLOCK_BYTES, bytes),
    figure("Time", millisOf, duration),
  ], { sortedBy: "Freed", pageRows: 10 });
  return [detail, relations.length > 1 && card(h("h2", {}, "Tables"), table.show(relations))];
}

/** @param {RelationResult} relation */
function detailOf(relation) {
  const parts = phaseParts(relation.phaseMillis, millisOf(relation));
  const { workersPlanned, workersLaunched } = relation;
  const workers = workersPlanned === 0 ? "serial" : `${counted(workersPlanned, "worker")} planned, ${workersLaunched} launched`;
  /** @type {Table<IndexResult>} */
  const indexes = new Table("Indexes", [
    { title: "Index", cell: (it) => name(it.name) },
    { title: "Method", cell: (it) => it.method },
    figure("Entries removed", (it) => it.tuplesRemoved),
    figure("Pages deleted", (it) => it.pagesNewlyDeleted),
  ], { empty: "No indexes." });
  return [
    tableTitle(relation.name, relation.database, relation.mode, workers),
    relation.indexSkipReason && notice("warn", `The indexes were not vacuumed: ${relation.indexSkipReason}`),
    relation.heapMap.deadBefore.length > 0 ? heapMap(relation) : muted("The table has no pages."),
    h("div", { class: "columns uneven" },
      h("div", { class: "stack" },
        h("h3", {}, "Time by phase"),
        bar(parts, "thick"),
        legend(parts.map(({ title, colour }) => ({ label: title, colour })))),
      indexes.show(relation.indexes)),
  ];
}

/** @param {RelationResult} relation */
const millisOf = (relation) => Object.values(relation.phaseMillis).reduce((total, millis) => total + millis, 0);
