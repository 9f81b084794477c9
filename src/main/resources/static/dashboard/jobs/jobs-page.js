import { path } from "../api.js";
import { h, replace } from "../dom.js";
import { select } from "../form.js";
import { count, duration, percent, time } from "../format.js";
import { Table } from "../table.js";
import { watch } from "../watch.js";
import { badge, card, gauge, heading, muted, name } from "../widgets.js";
/** @import { Job, JobList } from "../types.js" */

const STATES = ["queued", "running", "succeeded", "failed", "cancelled"];
const NEWEST = 200;

/** @param {HTMLElement} page @param {AbortSignal} signal */
export async function showJobs(page, signal) {
  const state = select("state", [["", "All states"], ...STATES.map((it) => /** @type {[string, string]} */ ([it, it]))]);
  state.ariaLabel = "State";
  const table = jobTable("No jobs. Start one from an image's page.");
  const note = h("div", { class: "stack" });
  replace(page, heading("Jobs", "Newest first.", state), card(table.element, note));
  for (;;) {
    const filter = new AbortController();
    state.addEventListener("change", () => filter.abort(), { once: true });
    const route = `jobs?size=${NEWEST}${state.value && `&state=${state.value}`}`;
    await watch(route, 1000, AbortSignal.any([signal, filter.signal]), (/** @type {JobList} */ { jobs, total }) => {
      table.show(jobs);
      replace(note, total > jobs.length && muted(`These are the newest of ${count(total)}. The API lists them all.`));
    }).catch((error) => {
      if (signal.aborted || !filter.signal.aborted) throw error;
    });
  }
}

/** @param {string} empty @returns {Table<Job>} */
export function jobTable(empty) {
  return new Table("Jobs", [
    { title: "Job", cell: (job) => h("a", { href: path`#/jobs/${job.id}` }, kindOf(job)) },
    { title: "Image", cell: (job) => name(job.image) },
    { title: "Scope", cell: (job) => name(scopeOf(job)) },
    { title: "State", cell: (job) => badge(job.state) },
    { title: "Started by", cell: (job) => job.startedBy },
    { title: "Submitted", cell: (job) => time(job.createdAt) },
    { title: "Progress", cell: progressOf, numeric: true },
  ], { empty });
}

/** @param {Job} job */
export const kindOf = (job) => (job.options.dryRun ? "dry run" : job.type);

/** @param {Job} job */
export function scopeOf({ database, tables }) {
  const named = tables.length > 3 ? `${count(tables.length)} tables` : tables.join(", ");
  if (!named) return database === null ? "all databases" : `database ${database}`;
  return database === null ? named : `${named} in ${database}`;
}

/** @param {Job} job */
function progressOf({ state, progress, startedAt, finishedAt }) {
  if (state === "running") return gauge(percent(progress.percent), progress.percent / 100, "var(--accent)");
  return startedAt && finishedAt && `took ${duration(Date.parse(finishedAt) - Date.parse(startedAt))}`;
}
