import { get, path, send } from "../api.js";
import { h, replace } from "../dom.js";
import { messageOf } from "../form.js";
import { count } from "../format.js";
import { openJobForm } from "../jobs/job-form.js";
import { hasEnded } from "../jobs/job-page.js";
import { jobTable } from "../jobs/jobs-page.js";
import { watch } from "../watch.js";
import { button, card, facts, heading, notice } from "../widgets.js";
import { deadSpace } from "./dead-space.js";
import { kindOf, stateOf } from "./images-page.js";
import { relationList } from "./relation-list.js";
/** @import { Image, Job, JobList } from "../types.js" */

const RECENT_JOBS = 20;

/** @param {HTMLElement} page @param {AbortSignal} signal @param {string} id */
export async function showImage(page, signal, id) {
  /** @type {Image} */
  let image = await get(path`images/${id}`, signal);
  const failure = h("div", { class: "failure", role: "alert" });
  /** @param {unknown} error */
  const fail = (error) => replace(failure, notice("bad", messageOf(error)));
  /** @param {{database?: string, table?: string}} [preset] */
  const start = (preset) => openJobForm(id, image.databases.map((database) => database.name), preset);
  const measure = button("Measure dead space", () => send("POST", "jobs", { type: "inspect", image: id }).catch(fail));
  const summary = h("div", { class: "stack" }, summaryOf(image));
  const tables = relationList(start, measure);
  const jobs = jobTable("None yet.");
  replace(page,
    heading(id, `${kindOf(image)} image${image.path ? ` at ${image.path}` : ""}`, button("Start a job…", () => start(), "primary")),
    failure, summary, tables.element, card(h("h2", {}, "Recent jobs"), jobs.element));

  let refreshed = Promise.resolve();
  /** @param {Job[]} ended */
  const refresh = async (ended) => {
    image = await get(path`images/${id}`, signal);
    replace(summary, summaryOf(image));
    if (image.databases.length === 0) return;
    const [relations, dead] = await Promise.all([get(path`images/${id}/relations?system=true`, signal), deadSpace(ended, signal)]);
    tables.show(relations, dead);
  };

  /** @type {string | undefined} */
  let lastEnded;
  await watch(path`jobs?image=${id}&size=${RECENT_JOBS}`, 1000, signal, (/** @type {JobList} */ list) => {
    // Older ones ran on another image that had this name.
    const own = list.jobs.filter((job) => Date.parse(job.createdAt) >= Date.parse(image.createdAt));
    jobs.show(own);
    measure.textContent = own.some((job) => job.type === "inspect" && !hasEnded(job)) ? "Measuring…" : "Measure dead space";
    // The files change only through jobs, and reading every catalog is too dear to do each second.
    const ended = own.filter(hasEnded).sort((a, b) => Date.parse(b.finishedAt ?? "") - Date.parse(a.finishedAt ?? ""));
    const ids = ended.map((job) => job.id).join();
    if (ids !== lastEnded) refreshed = refreshed.then(() => refresh(ended)).catch(fail);
    lastEnded = ids;
  });
}

/** @param {Image} image */
function summaryOf(image) {
  const { version, checksums, xidAge, multiXactAge, horizon } = image;
  return [
    card(facts({
      State: stateOf(image),
      PostgreSQL: version ? String(version) : null,
      Checksums: typeof checksums === "boolean" && (checksums ? "on" : "off"),
      Databases: image.databases.length > 0 && count(image.databases.length),
      "XID age": typeof xidAge === "number" && count(xidAge),
      "Multixact age": typeof multiXactAge === "number" && count(multiXactAge),
    })),
    ...image.blockers.map((blocker) => notice(image.state === "fenced" ? "busy" : "bad", blocker.detail)),
    ...(horizon?.heldBackBy ?? []).map((hold) => notice("warn", `Some dead rows have to stay: ${hold}.`)),
    ...image.warnings.map((warning) => notice("warn", warning)),
  ];
}
