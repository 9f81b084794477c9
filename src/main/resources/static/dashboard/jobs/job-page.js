import { call, path, send } from "../api.js";
import { h, replace } from "../dom.js";
import { messageOf } from "../form.js";
import { settings } from "../format.js";
import { watch } from "../watch.js";
import { badge, button, card, heading, name, notice } from "../widgets.js";
import { inspectResult, verifyResult } from "./check-result.js";
import { openRetuneForm } from "./job-form.js";
import { kindOf, scopeOf } from "./jobs-page.js";
import { progressOf } from "./progress.js";
import { vacuumResult } from "./vacuum-result.js";
/** @import { Job } from "../types.js" */

/** @param {{state: string}} job */
export const hasEnded = ({ state }) => state !== "queued" && state !== "running";

/** @param {HTMLElement} page @param {AbortSignal} signal @param {string} id */
export async function showJob(page, signal, id) {
  /** @type {Job} */
  let job;
  // These stay in place while the rest is redrawn, so that a press is never lost between two frames.
  const title = h("div", { class: "grow" });
  const state = h("span", { role: "status" });
  const failure = h("div", { class: "failure", role: "alert" });
  const controls = h("span", { class: "row", hidden: true }, button("Retune…", () => openRetuneForm(job)), cancelButton(id, failure));
  const body = h("div", { class: "stack" });
  replace(page, h("div", { class: "row" }, title, state, controls), failure, body);

  let shownTitle = "";
  await watch(path`jobs/${id}`, 300, signal, (/** @type {Job} */ latest) => {
    job = latest;
    const label = job.cancelRequested && !hasEnded(job) ? "cancelling" : job.state;
    if (state.textContent !== label) replace(state, badge(label));
    if (shownTitle !== JSON.stringify(job.options)) replace(title, titleOf(job));
    shownTitle = JSON.stringify(job.options);
    controls.hidden = hasEnded(job);
    replace(body, job.error && notice("bad", job.error.detail), warningsOf(job), hasEnded(job) ? resultOf(job) : progressOf(job));
    return hasEnded(job);
  });
}

/** @param {string} id @param {HTMLElement} failure where to say why it was refused */
export function cancelButton(id, failure) {
  return button("Cancel", () =>
    send("POST", path`jobs/${id}/cancel`).catch((error) => replace(failure, notice("bad", messageOf(error)))));
}

/** @param {Job} job */
function titleOf(job) {
  const kind = kindOf(job).replace(/^./, (first) => first.toUpperCase());
  const options = settings(job.options);
  const image = h("a", { href: path`#/images/${job.image}` }, name(job.image));
  return heading(`${kind} of ${scopeOf(job)}`, h("span", {}, "Image ", image, options && ` · ${options}`));
}

/** @param {Job} job */
function warningsOf({ warnings }) {
  const notices = warnings.map((warning) => notice("warn", warning));
  if (warnings.length <= 3) return notices;
  return h("details", { class: "card" }, h("summary", {}, `${warnings.length} warnings`), h("div", { class: "stack" }, notices));
}

/** @param {Job} job */
function resultOf({ id, type, result }) {
  if (!result) return [];
  return [
    type === "vacuum" && vacuumResult(result),
    type === "verify" && verifyResult(result),
    type === "inspect" && inspectResult(result),
    type === "experiment" && card(h("a", { href: path`#/experiments/${id}` }, "Charts of this experiment")),
    reportOf(id),
  ];
}

/** Fetched when it is opened: that of a whole image is long. @param {string} id */
function reportOf(id) {
  const text = h("pre", { tabindex: 0 });
  const toggle = async () => {
    text.textContent ||= await call(path`jobs/${id}/report`).then((reply) => reply.text(), messageOf);
  };
  return h("details", { class: "card", toggle }, h("summary", {}, "Report"), text);
}
