import { h } from "preact";
import { useRef, useState } from "preact/hooks";
import { phaseParts } from "../jobs/phases.js";
import { BLOCK_BYTES, bytes, count, counted, duration, sum } from "../ui/format.js";
import { figure, named, table } from "../ui/table.js";
import { bar, caption, card, command, facts, legend, muted, name, notice, stack, tableTitle } from "../ui/widgets.js";
import { HeapMap } from "./heap-map.js";
/** @import { Job, RelationResult, Todo, VacuumResult } from "../api/types.js" */

const DONE = { removed: "Rows removed", frozen: "Rows frozen", freed: "Space freed", cut: "Truncated", written: "Written", wal: "WAL" };
const WOULD = { removed: "Would remove", frozen: "Would freeze", freed: "Would free", cut: "Would truncate", written: "Would write", wal: "Would write as WAL" };

/** @param {Job} job */
export function vacuumResult({ state, result }) {
  const { relations, dryRun, io, elapsedMillis, analyze, todo = [] } = /** @type {VacuumResult} */ (result);
  const words = dryRun ? WOULD : DONE;
  const rows = dryRun ? (/** @type {number} */ value) => counted(value, "row") : count;
  return stack(
    dryRun && notice("busy", "A dry run: this is what a vacuum would do. Nothing was written."),
    state === "cancelled" && notice("warn", "The job was cancelled. These figures are of the part that it got through."),
    card(facts({
      Time: elapsedMillis !== undefined && duration(elapsedMillis),
      Read: state !== "succeeded" && bytes(io.bytesRead),
      [words.removed]: rows(sum(relations, (it) => it.tuplesRemoved)),
      [words.frozen]: rows(sum(relations, (it) => it.tuplesFrozen)),
      [words.freed]: bytes(sum(relations, (it) => it.bytesFreed)),
      [words.cut]: bytes(BLOCK_BYTES * sum(relations, (it) => it.pagesBefore - it.pagesAfter)),
      [words.written]: bytes(io.bytesWritten),
      [words.wal]: bytes(io.walBytes),
      Analyzed: analyze && counted(analyze.tables, "table"),
    })),
    relations.length > 0 && h(Relations, { relations, dryRun }),
    todo.length > 0 && todoOf(todo));
}

/** @param {Todo[]} todo */
function todoOf(todo) {
  return card(caption("Left for the server", "Run these once it is started."), table(todo, {
    label: "Left for the server",
    pageRows: 10,
    columns: [
      named("Database", (it) => it.database),
      { title: "Statement", cell: (it) => command(it.sql) },
      { title: "Why", cell: (it) => name(it.reason) },
    ],
  }));
}

/** One table in detail, and the list from which to choose another. @param {{relations: RelationResult[], dryRun: boolean}} props */
function Relations({ relations, dryRun }) {
  const [chosen, choose] = useState(() => relations.reduce((most, it) => (it.bytesFreed > most.bytesFreed ? it : most)));
  const detail = useRef(/** @type {HTMLDivElement | null} */ (null));
  /** @param {RelationResult} relation */
  const chooser = (relation) => {
    const onClick = () => {
      choose(relation);
      detail.current?.scrollIntoView({ block: "nearest" });
    };
    return h("button", { class: "link", onClick, "aria-pressed": keyOf(relation) === keyOf(chosen) }, name(relation.name));
  };
  const freed = dryRun ? WOULD.freed : "Freed";
  return stack(
    h("div", { ref: detail }, detailOf(chosen, dryRun)),
    relations.length > 1 && card(h("h2", null, "Tables"), table(relations, {
      label: "Vacuumed tables",
      keyOf,
      sortedBy: freed,
      pageRows: 10,
      columns: [
        { title: "Table", cell: chooser, order: (it) => it.name },
        named("Database", (it) => it.database),
        figure(dryRun ? WOULD.removed : "Removed", (it) => it.tuplesRemoved),
        figure("Remaining", (it) => it.tuplesRemaining),
        figure("Not yet removable", (it) => it.tuplesNotRemovable),
        figure(freed, (it) => it.bytesFreed, bytes),
        figure("Size after", (it) => it.pagesAfter * BLOCK_BYTES, bytes),
        figure("Time", millisOf, duration),
      ],
    })));
}

/** @param {RelationResult} relation @param {boolean} dryRun */
function detailOf(relation, dryRun) {
  const { workersPlanned, workersLaunched, pagesBefore, pagesAfter } = relation;
  const parts = phaseParts(relation.phaseMillis, millisOf(relation));
  const workers = workersPlanned === 0 ? "serial" : `${counted(workersPlanned, "worker")} planned, ${workersLaunched} launched`;
  const size = [...new Set([pagesBefore, pagesAfter])].map((pages) => bytes(pages * BLOCK_BYTES)).join(" → ");
  return card(
    tableTitle(relation.name, relation.database, relation.mode, `${size} · ${workers}`),
    relation.unfinished && notice("warn", "This table was not finished."),
    relation.shrinkSkipReason && notice("warn", `The table was not shrunk: ${relation.shrinkSkipReason}`),
    relation.indexSkipReason && notice("warn", `The indexes were not vacuumed: ${relation.indexSkipReason}`),
    relation.heapMap.deadBefore.length > 0 ? h(HeapMap, { key: keyOf(relation), relation }) : pagesBefore === 0 && muted("The table has no pages."),
    h("div", { class: "columns uneven" },
      stack(h("h3", null, "Time by phase"), bar(parts, "thick"), legend(parts.map(({ title, colour }) => ({ label: title, colour })))),
      table(relation.indexes, {
        label: "Indexes",
        empty: relation.unfinished ? "No index was finished." : "No indexes.",
        columns: [
          named("Index", (it) => it.name),
          { title: "Method", cell: (it) => it.method },
          figure(dryRun ? "Entries to remove" : "Entries removed", (it) => it.tuplesRemoved),
          figure(dryRun ? "Pages to delete" : "Pages deleted", (it) => it.pagesNewlyDeleted),
        ],
      })));
}

/** @param {RelationResult} relation */
const keyOf = ({ database, oid }) => `${oid} ${database}`;

/** @param {RelationResult} relation */
const millisOf = (relation) => sum(Object.values(relation.phaseMillis), (millis) => millis);
