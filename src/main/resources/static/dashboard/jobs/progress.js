import { h } from "preact";
import { bytes, count, counted, duration, percent } from "../ui/format.js";
import { card, facts, muted, name, notice, progressBar, stack, tableTitle } from "../ui/widgets.js";
import { phasesOf } from "./phases.js";
/** @import { ComponentChildren as Content } from "preact" */
/** @import { Job, ProgressRow } from "../api/types.js" */

/** A job that has not ended. @param {{job: Job}} props */
export function Progress({ job: { state, waitingFor, attempts, progress } }) {
  if (state === "queued") {
    const waiting = waitingFor ? `Waiting: ${waitingFor}` : "Waiting in the queue.";
    return notice("busy", attempts > 0 ? `The job was interrupted, and will be run again. ${waiting}` : waiting);
  }
  const whole = facts({
    Done: percent(progress.percent),
    "Time left": progress.etaSeconds === null ? "unknown" : `about ${duration(1000 * Math.ceil(progress.etaSeconds))}`,
    Tables: progress.tablesTotal > 0 && `${count(progress.tablesDone)} of ${count(progress.tablesTotal)}`,
    Phase: progress.tables.length === 0 && progress.phase,
  });
  return stack(
    attempts > 1 && notice("warn", `The job was interrupted. This is attempt ${count(attempts)}, which counts its tables and blocks anew.`),
    card(whole, progressBar("Job", progress.percent / 100, "thick")),
    progress.tables.map(tableProgress));
}

/** @param {ProgressRow} row */
function tableProgress(row) {
  const phases = phasesOf(row.mode).map((phase) => h("li", { "aria-current": phase === row.phase ? "step" : undefined }, phase));
  const vacuums = row.mode !== "full";
  const busiest = Math.max(...row.workers.map((worker) => worker.blocks_done));
  return h("section", { key: JSON.stringify([row.datname, row.relname]), class: "card stack" },
    tableTitle(row.relname, row.datname, row.mode),
    h("ol", { class: "phases", "aria-label": "Phases" }, phases),
    h("div", { class: "columns" },
      meters("Heap", [
        blocks("Scanned", row.heap_blks_scanned, row.heap_blks_total),
        blocks(vacuums ? "Vacuumed" : "Rewritten", row.heap_blks_vacuumed, row.heap_blks_total),
        vacuums && meter("Dead-item memory", row.dead_tuple_bytes / row.max_dead_tuple_bytes,
          `${bytes(row.dead_tuple_bytes)} of ${bytes(row.max_dead_tuple_bytes)}`),
      ]),
      meters("Indexes", row.indexes.map((index) => blocks(index.name, index.blocks_done, index.blocks_total))),
      meters("Leader and workers", row.workers.map(({ worker, relation, blocks_done }) =>
        meter(`${worker === 0 ? "Leader" : `Worker ${worker}`} · ${relation}`, blocks_done / busiest, counted(blocks_done, "block"))))),
    facts({
      "Dead items": vacuums && count(row.num_dead_item_ids),
      "Index rounds done": vacuums && count(row.index_vacuum_count),
      "Time throttled": duration(row.delay_time),
    }));
}

/** @param {string} title @param {(Content[] | false)[]} rows */
function meters(title, rows) {
  const content = rows.length ? h("div", { class: "meters" }, rows.flat()) : muted("None at work.");
  return h("div", { role: "group", "aria-label": title }, h("h3", null, title), content);
}

/** @param {string} label @param {number} done @param {number} total */
const blocks = (label, done, total) => meter(label, done / total, `${count(done)} of ${counted(total, "block")}`);

/** @param {string} label @param {number} share @param {string} text */
const meter = (label, share, text) => [name(label), h("span", { class: "muted" }, text), progressBar(label, share)];
