import { duration } from "../ui/format.js";

/** Those of pg_stat_progress_vacuum, in order. */
export const PHASES = [
  "initializing",
  "scanning heap",
  "vacuuming indexes",
  "vacuuming heap",
  "cleaning up indexes",
  "truncating heap",
  "performing final cleanup",
];

/** Those of a shrink, in order. Each has the colour of the vacuum's phase in its place. */
const SHRINK_PHASES = ["initializing", "scanning heap", "measuring indexes", "moving rows", "rewriting indexes"];

/** @param {string} mode */
export const phasesOf = (mode) => (mode === "full" ? SHRINK_PHASES : PHASES);

/** @param {string} phase */
export const colourOf = (phase) => `var(--phase-${Math.max(0, PHASES.indexOf(phase), SHRINK_PHASES.indexOf(phase))})`;

/**
 * The phases that took any time, as the parts of a bar.
 * @param {Record<string, number>} phaseMillis
 * @param {number} fullMillis the time that fills the bar
 */
export function phaseParts(phaseMillis, fullMillis) {
  return Object.entries(phaseMillis)
    .filter(([, millis]) => millis > 0)
    .map(([phase, millis]) => ({ share: millis / fullMillis, colour: colourOf(phase), title: `${phase} ${duration(millis)}` }));
}
