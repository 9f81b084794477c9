import { h } from "preact";
import { useEffect } from "preact/hooks";
import { path } from "../api/client.js";
import { useResource } from "../api/resource.js";
import { jobTable } from "../jobs/job-table.js";
import { useAction } from "../ui/buttons.js";
import { count } from "../ui/format.js";
import { caption, card, facts, failure, heading, link, loaded, notice, stack } from "../ui/widgets.js";
import { imageActions } from "./image-actions.js";
import { kindOf, stateOf } from "./labels.js";
import { Measurement } from "./measurement.js";
import { RelationList } from "./relation-list.js";
import { remarksOn } from "./remarks.js";
/** @import { Resource } from "../api/resource.js" */
/** @import { Image, Job, JobList } from "../api/types.js" */

const RECENT_JOBS = 10;

/** @param {{id: string}} props */
export function ImagePage({ id }) {
  /** @type {Resource<JobList>} */
  const recent = useResource(path`jobs?image=${id}&size=${RECENT_JOBS}`, { every: 1000 });
  const lastEnd = recent.value?.jobs.flatMap((job) => job.finishedAt ?? []).sort().at(-1);
  /** @type {Resource<Image>} */
  const resource = useResource(path`images/${id}`, { every: 2000, version: lastEnd });
  const recovery = useAction();
  useEffect(recovery.clear, [resource.value?.usable, resource.value?.createdAt]);

  return loaded(resource, (image) => {
    // Older ones ran on another image that had this name.
    const isOwn = (/** @type {Job} */ job) => Date.parse(job.createdAt) >= Date.parse(image.createdAt);
    // Reading every catalog is too dear to repeat while nothing has changed.
    const version = [lastEnd, image.createdAt, image.state, image.xidAge].join();
    return stack(
      heading(id, `${kindOf(image)} image${image.path ? ` at ${image.path}` : ""}`, ...imageActions(image, recovery)),
      failure(recovery.error),
      summaryOf(image),
      recovery.busy ? notice("busy", "PostgreSQL is recovering the image.") : remarksOn(image),
      (image.usable || image.measurement) && h(Measurement, { image, isOwn }),
      image.databases.length > 0 && h(RelationList, { image: id, version }),
      card(
        caption("Recent jobs", null, link(path`#/jobs?image=${id}`, "All its jobs")),
        loaded(recent, ({ jobs }) => jobTable(jobs.filter(isOwn), "None yet."))));
  });
}

/** @param {Image} image */
function summaryOf(image) {
  const { version, checksums, xidAge, multiXactAge } = image;
  return card(facts({
    State: stateOf(image),
    PostgreSQL: version,
    Checksums: typeof checksums === "boolean" && (checksums ? "on" : "off"),
    Databases: image.databases.length > 0 && count(image.databases.length),
    "XID age": typeof xidAge === "number" && count(xidAge),
    "Multixact age": typeof multiXactAge === "number" && count(multiXactAge),
  }));
}
