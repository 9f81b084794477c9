import { get, path } from "../api.js";
/** @import { Job, TableFigures } from "../types.js" */

/** @param {{database: string, oid: number}} table */
export const keyOf = ({ database, oid }) => `${oid} ${database}`;

/**
 * What the image's recent jobs tell about dead space, by table. The catalogs do not hold it: only an inspect job
 * measures it, and a later vacuum of a table makes that figure out of date.
 * @param {Job[]} ended newest first
 * @param {AbortSignal} signal
 */
export async function deadSpace(ended, signal) {
  const inspection = ended.findIndex((job) => job.type === "inspect" && job.tables.length === 0 && job.state === "succeeded");
  const telling = (inspection < 0 ? ended : ended.slice(0, inspection + 1))
    .filter((job) => job.type === "inspect" || (job.type === "vacuum" && !job.options.dryRun));
  /** @type {Job[]} */
  const jobs = await Promise.all(telling.map((job) => get(path`jobs/${job.id}`, signal)));
  /** @type {Map<string, TableFigures | "vacuumed">} */
  const tables = new Map();
  for (const { type, result } of jobs.reverse()) {
    for (const table of result?.relations ?? []) {
      if (!table.unfinished) tables.set(keyOf(table), type === "inspect" ? table : "vacuumed");
    }
  }
  return tables;
}
