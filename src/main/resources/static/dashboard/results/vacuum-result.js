import { h } from "preact";
import { useRef, useState } from "preact/hooks";
import { isSystemTable, useTableFilter } from "../images/table-filter.js";
import { phaseParts } from "../jobs/phases.js";
import { BLOCK_BYTES, bytes, count, counted, duration, sum } from "../ui/format.js";
import { figure, named, table } from "../ui/table.js";
import { bar, caption, card, command, facts, legend, muted, name, notice, stack, tableTitle } from "../ui/widgets.js";
import { HeapMap } from "./heap-map.js";
/** @import { Job, RelationResult, Todo, VacuumResult } from "../api/types.js" */

const DONE = {
  removed: "Rows removed", frozen: "Rows frozen", freed: "Freed in pages", cut: "Files shrank by",
  written: "Written", wal: "WAL", analyzed: "Analyzed",
};
const WOULD = {
  removed: "Would remove", frozen: "Would freeze", freed: "Would free", cut: "Would shrink by",
  written: "Would write", wal: "Would write as WAL", analyzed: "Would analyze",
};

/** @param {Job} job */
export function vacuumResult({ state, attempts, result }) {
  const { relations, dryRun, io, elapsedMillis, todo = [] } = /** @type {VacuumResult} */ (result);
  const cutShort = state !== "succeeded";
  const untouched = cutShort && relations.length === 0;
  const extent = untouched
    ? `${attempts > 1 ? "Its last attempt" : "It"} had only read so far, and changed nothing.`
    : "These figures are of the part that it got through.";
  return stack(
    dryRun && notice("busy", "A dry run: this is what a vacuum would do. Nothing was written."),
    card(state === "cancelled" && muted(extent), facts({
      Time: elapsedMillis !== undefined && duration(elapsedMillis),
      Read: cutShort && bytes(io.bytesRead),
      ...(!untouched && totalsOf(result)),
    })),
    relations.length > 0 && h(Relations, { relations, dryRun }),
    todo.length > 0 && todoOf(todo));
}

/** @param {VacuumResult} result */
function totalsOf({ relations, dryRun, io, analyze }) {
  const words = dryRun ? WOULD : DONE;
  const rows = dryRun ? (/** @type {number} */ value) => counted(value, "row") : count;
  return {
    [words.removed]: rows(sum(relations, (it) => it.tuplesRemoved)),
    [words.frozen]: rows(sum(relations, (it) => it.tuplesFrozen)),
    [words.freed]: bytes(sum(relations, (it) => it.bytesFreed)),
    [words.cut]: bytes(sum(relations, bytesGivenBack)),
    [words.written]: bytes(io.bytesWritten),
    [words.wal]: bytes(io.walBytes),
    [words.analyzed]: analyze && counted(analyze.tables, "table"),
  };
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
  const [chosen, choose] = useState(() => relations.reduce((most, it) => (gainOf(it) > gainOf(most) ? it : most)));
  const { controls, passes } = useTableFilter("the vacuumed tables");
  /** A whole image has hundreds of catalogs, which would crowd out the rest. @param {RelationResult} it */
  const isShown = (it) => passes(`${it.database} ${it.name}`, isSystemTable(it.name) && gainOf(it) === 0);
  const detail = useRef(/** @type {HTMLDivElement | null} */ (null));
  /** @param {RelationResult} relation */
  const chooser = (relation) => {
    const onClick = () => {
      choose(relation);
      detail.current?.scrollIntoView({ block: "nearest" });
    };
    return h("button", { class: "link", onClick, "aria-pressed": keyOf(relation) === keyOf(chosen) }, name(relation.name));
  };
  const [freed, cut] = dryRun ? [WOULD.freed, WOULD.cut] : ["Freed", "Shrank by"];
  return stack(
    h("div", { ref: detail }, detailOf(chosen, dryRun)),
    relations.length > 1 && card(caption("Tables", null, controls), table(relations.filter(isShown), {
      label: "Vacuumed tables",
      keyOf,
      sortedBy: relations.some((it) => it.mode === "full") ? cut : freed,
      pageRows: 10,
      empty: "No such tables.",
      columns: [
        { title: "Table", cell: chooser, order: (it) => it.name },
        named("Database", (it) => it.database),
        figure(dryRun ? WOULD.removed : "Removed", (it) => it.tuplesRemoved),
        figure("Remaining", (it) => it.tuplesRemaining),
        figure("Not yet removable", (it) => it.tuplesNotRemovable),
        figure(freed, (it) => it.bytesFreed, bytes),
        figure(cut, bytesGivenBack, bytes),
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
    relation.unfinished && notice("warn", "This table was not finished. Where indexes are vacuumed, dead rows go only after their entries."),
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
          figure(dryRun ? "Entries to remove" : "Entries removed", (it) => it.tuplesRemoved, (value) => (value < 0 ? "unknown" : count(value))),
          relation.mode === "full"
            ? figure(dryRun ? WOULD.cut : "Shrank by", (it) => it.pagesNewlyDeleted * BLOCK_BYTES, bytes)
            : figure(dryRun ? "Pages to delete" : "Pages deleted", (it) => it.pagesNewlyDeleted),
        ],
      })));
}

/** The pages that a vacuum deletes from an index stay in its file. Those of a shrink do not. @param {RelationResult} relation */
function bytesGivenBack({ mode, pagesBefore, pagesAfter, indexes }) {
  return BLOCK_BYTES * (pagesBefore - pagesAfter + (mode === "full" ? sum(indexes, (index) => index.pagesNewlyDeleted) : 0));
}

/** @param {RelationResult} relation */
const gainOf = (relation) => Math.max(relation.bytesFreed, bytesGivenBack(relation));

/** @param {RelationResult} relation */
const keyOf = ({ database, oid }) => `${oid} ${database}`;

/** @param {RelationResult} relation */
const millisOf = (relation) => sum(Object.values(relation.phaseMillis), (millis) => millis);
