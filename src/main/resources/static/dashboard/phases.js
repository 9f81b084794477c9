import { duration } from "./format.js";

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

/**
 * The phases that only a shrink has, each with the phase of a vacuum whose colour it takes.
 * @type {Record<string, string>}
 */
const SHRINK_PHASES = {
  "measuring indexes": "cleaning up indexes",
  "moving rows": "vacuuming heap",
  "rewriting indexes": "vacuuming indexes",
};

/** @param {string} mode */
export const phasesOf = (mode) => (mode === "full" ? [...PHASES.slice(0, 2), ...Object.keys(SHRINK_PHASES)] : PHASES);

/** @param {string} phase */
export const colourOf = (phase) => `var(--phase-${Math.max(0, PHASES.indexOf(SHRINK_PHASES[phase] ?? phase))})`;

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
