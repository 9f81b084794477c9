import { h } from "preact";
import { useState } from "preact/hooks";
import { call, path, send } from "../api/client.js";
import { useResource } from "../api/resource.js";
import { imageLink } from "../images/labels.js";
import { inspectResult } from "../results/inspect-result.js";
import { vacuumResult } from "../results/vacuum-result.js";
import { verifyResult } from "../results/verify-result.js";
import { go } from "../shell/address.js";
import { operateButton, useAction } from "../ui/buttons.js";
import { confirmFirst } from "../ui/dialog.js";
import { percent, time } from "../ui/format.js";
import { badge, card, failure, heading, link, loaded, notice, stack } from "../ui/widgets.js";
import { openJobForm, openRetuneForm } from "./job-form.js";
import { hasEnded, kindOf, schemasOf, scopeOf } from "./labels.js";
import { writeOptions } from "./option-text.js";
import { Progress } from "./progress.js";
/** @import { ComponentChildren as Content } from "preact" */
/** @import { Resource } from "../api/resource.js" */
/** @import { Job } from "../api/types.js" */

/** @type {Record<string, ((job: Job) => Content) | undefined>} */
const RESULTS = { vacuum: vacuumResult, autovacuum: vacuumResult, inspect: inspectResult, verify: verifyResult };

/** @param {{id: string}} props */
export function JobPage({ id }) {
  /** @type {Resource<Job>} */
  const resource = useResource(path`jobs/${id}`, { every: 400, until: hasEnded });
  const action = useAction();
  return loaded(resource, (job) => stack(
    heading(`${kindOf(job).replace(/^./, (first) => first.toUpperCase())} of ${scopeOf(job)}`, subtitleOf(job),
      h("span", { role: "status" }, badge(job.cancelRequested && !hasEnded(job) ? "cancelling" : job.state)),
      !hasEnded(job) && job.type !== "experiment" && operateButton("Retune…", () => openRetuneForm(job)),
      // In one place, so that the keyboard's focus passes from the one to the other.
      hasEnded(job) ? repeatButton(job) : cancelButton(id, action),
      hasEnded(job) && kindOf(job) === "dry run"
        && operateButton("Vacuum now…", () => openJobForm({ ...job, options: { ...job.options, dryRun: false } }), { style: "primary" })),
    failure(action.error),
    job.error && notice("bad", job.error.detail),
    job.state === "cancelled"
      && notice("warn", job.attempts === 0 ? "The job was cancelled before it started." : `The job was cancelled at ${percent(job.progress.percent)}.`),
    warningsOf(job),
    job.type === "experiment" && card(link(path`#/experiments/${id}`, "Charts of this experiment")),
    !hasEnded(job) && h(Progress, { job }),
    job.result && RESULTS[job.type]?.(job),
    job.result && h(Report, { id })));
}

/** @param {string} id @param {ReturnType<typeof useAction>} action */
export const cancelButton = (id, action) => operateButton("Cancel", () => action.run(() => send("POST", path`jobs/${id}/cancel`)));

/** @param {Job} job */
function repeatButton(job) {
  if (job.type === "experiment") return null;
  if (job.type === "autovacuum") {
    const runPolicy = async () => go(path`#/jobs/${(await send("POST", path`images/${job.image}/policy/run`)).id}`);
    return operateButton("Run again…", () =>
      confirmFirst(`Run the policy of ${job.image}?`, "It vacuums the tables that the image's present policy chooses.", "Run", runPolicy));
  }
  return operateButton("Run again…", () => openJobForm(job));
}

/** @param {Job} job */
function subtitleOf(job) {
  const details = [time(job.createdAt), schemasOf(job), writeOptions(job.options)].filter(Boolean);
  return ["Image ", imageLink(job.image), ` · ${details.join(" · ")}`];
}

/** @param {Job} job */
function warningsOf({ warnings }) {
  const notices = stack(warnings.map((warning) => notice("warn", warning)));
  return warnings.length <= 3 ? notices : h("details", { class: "card" }, h("summary", null, `${warnings.length} warnings`), notices);
}

/** Fetched when it is opened: that of a whole image is long. @param {{id: string}} props */
function Report({ id }) {
  const [text, setText] = useState("");
  const { run, error } = useAction();
  const onToggle = () => text || run(async () => setText(await (await call(path`jobs/${id}/report`)).text()));
  return h("details", { class: "card", onToggle }, h("summary", null, "Report"), failure(error), h("pre", { tabIndex: 0 }, text));
}
