import { path } from "../api/client.js";
import { imageLink } from "../images/labels.js";
import { duration, percent, time } from "../ui/format.js";
import { table } from "../ui/table.js";
import { badge, gauge, link, name } from "../ui/widgets.js";
import { kindOf, scopeOf } from "./labels.js";
/** @import { Job } from "../api/types.js" */

/** @param {Job[]} jobs @param {string} empty */
export function jobTable(jobs, empty) {
  return table(jobs, {
    label: "Jobs",
    keyOf: (job) => job.id,
    empty,
    columns: [
      { title: "Job", cell: (job) => link(path`#/jobs/${job.id}`, kindOf(job)) },
      { title: "Image", cell: (job) => imageLink(job.image) },
      { title: "Scope", cell: (job) => name(scopeOf(job)) },
      { title: "State", cell: (job) => [badge(job.state), job.attempts > 1 && ` attempt ${job.attempts}`] },
      { title: "Started by", cell: (job) => job.startedBy },
      { title: "Submitted", cell: (job) => time(job.createdAt) },
      { title: "Progress", cell: progressOf, numeric: true },
    ],
  });
}

/** @param {Job} job */
function progressOf({ state, progress, startedAt, finishedAt }) {
  if (state === "running") return gauge(percent(progress.percent), progress.percent / 100, "var(--accent)");
  return startedAt && finishedAt && `took ${duration(Date.parse(finishedAt) - Date.parse(startedAt))}`;
}
