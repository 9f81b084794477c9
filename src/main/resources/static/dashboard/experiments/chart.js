import { h } from "preact";
import { useState } from "preact/hooks";
import { writeOptions } from "../jobs/option-text.js";
import { colourOf, phaseParts, PHASES } from "../jobs/phases.js";
import { select } from "../ui/form.js";
import { bytes, count, duration, sum } from "../ui/format.js";
import { bar, caption, card, legend, name } from "../ui/widgets.js";
import { medianOf } from "./medians.js";
/** @import { Cell, Run } from "../api/types.js" */
/** @typedef {{label: string, of: (run: Run) => number, format: (value: number) => string}} Measure */

/** What a job spends around the table: catalogs, the fence and the last sync. */
const OUTSIDE = { label: "outside the table", colour: "var(--track)" };
/** @type {Measure} */
const TIME = { label: "Time by phase", of: (run) => run.totalMillis, format: duration };
/** @type {Measure[]} */
const MEASURES = [
  TIME,
  ...PHASES.slice(1, 4).map((phase) => ({ label: `Time ${phase}`, of: timeIn(phase), format: duration })),
  { label: "Wait for reads", of: (run) => run.io.readWaitMillis, format: duration },
  { label: "Wait for writes", of: (run) => run.io.writeWaitMillis, format: duration },
  { label: "Wait for the TID store's lock", of: (run) => run.lockWaitMillis, format: duration },
  { label: "Read calls", of: (run) => run.io.reads, format: count },
  { label: "Bytes written", of: (run) => run.io.bytesWritten, format: bytes },
  { label: "Bytes of journal and WAL", of: (run) => run.io.journalBytes + run.io.walBytes, format: bytes },
];

/** One bar for each cell of the grid, in a measure of the reader's choice. @param {{cells: Cell[]}} props */
export function Chart({ cells }) {
  const [chosen, choose] = useState(TIME.label);
  const measure = MEASURES.find(({ label }) => label === chosen) ?? TIME;
  const full = Math.max(...cells.flatMap((cell) => cell.runs.map(measure.of))) || 1;
  const rows = cells.flatMap((cell) => {
    const median = medianOf(cell, measure.of);
    const parts = measure === TIME ? timeParts(cell, median / full) : [{ share: median / full, colour: "var(--accent)" }];
    const marks = cell.runs.map((run) => h("i", { style: { left: `${(100 * measure.of(run)) / full}%` } }));
    return [
      name(writeOptions(cell.options) || "defaults"),
      h("div", null, bar(parts, "thick open"), h("div", { class: "runs" }, marks)),
      h("span", { class: "number" }, measure.format(median)),
    ];
  });
  const phases = PHASES.filter((phase) => cells.some((cell) => medianOf(cell, timeIn(phase)) > 0));
  return card(
    caption("Comparison", "A bar is the median, and each mark under it one run. Shorter is better.",
      select("measure", MEASURES.map(({ label }) => label), { chosen, onChoice: choose, spoken: "Measure" })),
    h("div", { class: "chart" }, rows),
    measure === TIME && legend([...phases.map((label) => ({ label, colour: colourOf(label) })), OUTSIDE]));
}

/** @param {string} phase @returns {Measure["of"]} */
function timeIn(phase) {
  return (run) => run.phaseMillis[phase] ?? 0;
}

/** Medians do not add up, so those of the phases only divide the bar. @param {Cell} cell @param {number} length the bar's share of the width */
function timeParts(cell, length) {
  const phases = Object.fromEntries(PHASES.map((phase) => [phase, medianOf(cell, timeIn(phase))]));
  const outside = Math.max(0, medianOf(cell, (run) => run.totalMillis - sum(PHASES, (phase) => timeIn(phase)(run))));
  const fullMillis = (sum(PHASES, (phase) => phases[phase]) + outside) / length;
  return [...phaseParts(phases, fullMillis), { share: outside / fullMillis, colour: OUTSIDE.colour, title: OUTSIDE.label }];
}
