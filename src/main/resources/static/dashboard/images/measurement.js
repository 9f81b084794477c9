import { h } from "preact";
import { useEffect } from "preact/hooks";
import { path, send } from "../api/client.js";
import { useResource } from "../api/resource.js";
import { hasEnded } from "../jobs/labels.js";
import { BloatReport } from "../results/bloat-report.js";
import { operateButton, useAction } from "../ui/buttons.js";
import { time } from "../ui/format.js";
import { badge, caption, card, failure, link, loaded, muted, notice, progressBar } from "../ui/widgets.js";
/** @import { Resource } from "../api/resource.js" */
/** @import { Image, Job, JobList } from "../api/types.js" */

/** An image's last bloat report, and how the next one is getting on. @param {{image: Image, isOwn: (job: Job) => boolean}} props */
export function Measurement({ image: { name, measurement }, isOwn }) {
  /** @type {Resource<JobList>} */
  const inspections = useResource(path`jobs?image=${name}&type=inspect&size=1`, { every: 1000 });
  /** @type {Resource<Job>} */
  const measured = useResource(measurement ? path`jobs/${measurement.jobId}` : null);
  const newest = inspections.value?.jobs.find(isOwn);
  const running = newest && !hasEnded(newest);
  const { run, busy, error, clear } = useAction();
  useEffect(clear, [newest?.id]);

  const measure = () => run(() => send("POST", "jobs", { type: "inspect", image: name }));
  const label = measurement ? "Measure again" : "Measure bloat";
  return card(
    caption("Bloat", measurement && ["Measured ", link(path`#/jobs/${measurement.jobId}`, time(measurement.measuredAt))],
      measurement?.outdated && badge("outdated", "warn"),
      operateButton(running ? "Measuring…" : label, measure, { busy: busy || running })),
    failure(error),
    running && (newest.waitingFor ? notice("busy", `Waiting: ${newest.waitingFor}`) : progressBar("Measurement", newest.progress.percent / 100)),
    newest?.state === "failed"
      && notice("bad", `The last measurement failed. ${newest.error?.detail}`, link(path`#/jobs/${newest.id}`, "Open the job")),
    measurement?.outdated && notice("warn", "The image has changed since it was measured, so these figures no longer hold."),
    measurement
      ? loaded(measured, (job) => h(BloatReport, { job, outdated: measurement.outdated }))
      : muted("Not measured yet. PostgreSQL's catalogs do not record bloat: measuring reads the whole image and writes nothing."));
}
