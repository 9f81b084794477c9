import { call, path } from "../api.js";
import { h, replace } from "../dom.js";
import { messageOf } from "../form.js";
import { bytes, count, counted, duration, settings } from "../format.js";
import { cancelButton, hasEnded } from "../jobs/job-page.js";
import { figure, Table } from "../table.js";
import { watch } from "../watch.js";
import { badge, button, card, heading, name, notice, progressBar } from "../widgets.js";
import { chart } from "./chart.js";
/** @import { Cell, Experiment } from "../types.js" */

/** @param {HTMLElement} page @param {AbortSignal} signal @param {string} id */
export async function showExperiment(page, signal, id) {
  const failure = h("div", { class: "failure", role: "alert" });
  const state = h("span", { role: "status" });
  const cancel = cancelButton(id, failure);
  const download = button("Download CSV", () => saveCsv(id).catch((error) => replace(failure, notice("bad", messageOf(error)))));
  const body = h("div", { class: "stack" });
  await watch(path`experiments/${id}`, 500, signal, (/** @type {Experiment} */ experiment) => {
    const { image, table, repeats, cells, error } = experiment;
    if (!body.isConnected) {
      const about = `Image ${image} · ${counted(repeats, "run")} of each combination`;
      replace(page, heading(`Experiment on ${table}`, about, state, cancel, download), failure, body);
    }
    if (state.textContent !== experiment.state) replace(state, badge(experiment.state));
    cancel.hidden = hasEnded(experiment);
    download.hidden = cells.length === 0;
    replace(body,
      error && notice("bad", error.detail),
      !hasEnded(experiment) && card(progressBar("Experiment", experiment.percent / 100, "thick")),
      cells.length > 0 && [card(chart(cells)), card(h("h2", {}, "Medians"), medians(cells))]);
    return hasEnded(experiment);
  });
}

/** @param {Cell[]} cells */
function medians(cells) {
  /** @type {Table<Cell>} */
  const table = new Table("Medians", [
    { title: "Options", cell: (it) => name(settings(it.options)) },
    figure("Time", (it) => it.median.totalMillis, duration),
    figure("Workers", (it) => it.median.workersLaunched),
    figure("Index rounds", (it) => it.median.indexRounds),
    figure("Reads", (it) => it.median.io.reads, count),
    figure("Written", (it) => it.median.io.bytesWritten, bytes),
    figure("Read wait", (it) => it.median.io.readWaitMillis, duration),
    figure("Lock wait", (it) => it.median.lockWaitMillis, duration),
  ]);
  return table.show(cells);
}

/** Fetched rather than linked, because a link cannot carry the token. @param {string} id */
async function saveCsv(id) {
  const href = URL.createObjectURL(await (await call(path`experiments/${id}/csv`)).blob());
  h("a", { href, download: `experiment-${id}.csv` }).click();
  URL.revokeObjectURL(href);
}
