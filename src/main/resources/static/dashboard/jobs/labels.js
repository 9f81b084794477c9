import { count } from "../ui/format.js";
/** @import { Job } from "../api/types.js" */

/** @param {{state: string}} job */
export const hasEnded = ({ state }) => state !== "queued" && state !== "running";

/** @param {Job} job */
export function kindOf({ type, options }) {
  if (type !== "vacuum") return type;
  if (options.dryRun) return "dry run";
  return options.full ? "shrink" : type;
}

/** @param {Job} job */
export function scopeOf({ database, tables }) {
  const named = tables.length > 3 ? `${count(tables.length)} tables` : tables.join(", ");
  if (!named) return database === null ? "all databases" : `database ${database}`;
  return database === null ? named : `${named} in ${database}`;
}

/** The schemas that narrow a job's scope, if any do. @param {Partial<Job>} job */
export function schemasOf({ schemas = [], excludeSchemas = [] }) {
  const limits = [schemas.length > 0 && `only in ${schemas.join(", ")}`, excludeSchemas.length > 0 && `not in ${excludeSchemas.join(", ")}`];
  return limits.some(Boolean) && `Tables ${limits.filter(Boolean).join(", and ")}`;
}
