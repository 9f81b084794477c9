import { h, replace } from "../dom.js";
import { select } from "../form.js";
import { bytes, count, duration, settings } from "../format.js";
import { colourOf, phaseParts, PHASES } from "../phases.js";
import { bar, legend, muted, name } from "../widgets.js";
/** @import { Cell, Run } from "../types.js" */
/** @typedef {{label: string, of: (run: Run) => number, format: (value: number) => string}} Measure */

/** @type {Measure} */
const TIME = { label: "Time by phase", of: (run) => run.totalMillis, format: duration };
/** @type {Measure[]} */
const MEASURES = [
  TIME,
  ...PHASES.slice(1, 4).map((phase) => ({
    label: `Time ${phase}`,
    of: (/** @type {Run} */ run) => run.phaseMillis[phase] ?? 0,
    format: duration,
  })),
  { label: "Wait for reads", of: (run) => run.io.readWaitMillis, format: duration },
  { label: "Wait for writes", of: (run) => run.io.writeWaitMillis, format: duration },
  { label: "Wait for the TID store's lock", of: (run) => run.lockWaitMillis, format: duration },
  { label: "Read calls", of: (run) => run.io.reads, format: count },
  { label: "Bytes written", of: (run) => run.io.bytesWritten, format: bytes },
  { label: "Bytes of journal and WAL", of: (run) => run.io.journalBytes + run.io.walBytes, format: bytes },
];

/** One bar for each cell of the grid, in a measure of the reader's choice. @param {Cell[]} cells */
export function chart(cells) {
  const choice = select("measure", MEASURES.map(({ label }) => [label, label]));
  choice.ariaLabel = "Measure";
  const plot = h("div", { class: "stack" }, bars(cells, TIME));
  choice.addEventListener("change", () => replace(plot, bars(cells, MEASURES[choice.selectedIndex])));
  const key = muted("A bar is the median, and each mark under it one run. Shorter is better.");
  return [h("div", { class: "row" }, h("div", { class: "grow" }, h("h2", {}, "Comparison"), key), choice), plot];
}

/** @param {Cell[]} cells @param {Measure} measure */
function bars(cells, measure) {
  const full = Math.max(...cells.flatMap((cell) => cell.runs.map(measure.of))) || 1;
  const rows = cells.flatMap(({ options, median, runs }) => {
    const value = measure.of(median);
    const whole = [{ share: value / full, colour: "var(--accent)" }];
    const marks = runs.map((run) => h("i", { style: `left: ${(100 * measure.of(run)) / full}%` }));
    return [
      name(settings(options) || "defaults"),
      h("div", {}, bar(measure === TIME ? timeParts(median, full) : whole, "thick open"), h("div", { class: "runs" }, marks)),
      h("span", { class: "number" }, measure.format(value)),
    ];
  });
  const phases = PHASES.filter((phase) => cells.some((cell) => cell.median.phaseMillis[phase] > 0));
  const series = [...phases.map((label) => ({ label, colour: colourOf(label) })), { label: "outside the table", colour: "var(--track)" }];
  return [h("div", { class: "chart" }, rows), measure === TIME && legend(series)];
}

/** The phases, then what the job spent around them: catalogs, the fence and the last sync. @param {Run} run @param {number} full */
function timeParts(run, full) {
  const parts = phaseParts(run.phaseMillis, full);
  const rest = run.totalMillis / full - parts.reduce((sum, part) => sum + part.share, 0);
  return [...parts, { share: Math.max(0, rest), colour: "var(--track)", title: "outside the table" }];
}
