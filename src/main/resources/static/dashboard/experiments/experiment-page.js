import { h } from "preact";
import { path } from "../api/client.js";
import { useResource } from "../api/resource.js";
import { saveReply } from "../api/save.js";
import { imageLink } from "../images/labels.js";
import { cancelButton } from "../jobs/job-page.js";
import { hasEnded } from "../jobs/labels.js";
import { writeOptions } from "../jobs/option-text.js";
import { button, operateButton, useAction } from "../ui/buttons.js";
import { bytes, count, counted, duration } from "../ui/format.js";
import { figure, table } from "../ui/table.js";
import { badge, card, failure, heading, loaded, name, notice, progressBar, stack } from "../ui/widgets.js";
import { Chart } from "./chart.js";
import { openExperimentForm } from "./experiment-form.js";
import { medianOf } from "./medians.js";
/** @import { Resource } from "../api/resource.js" */
/** @import { Cell, Experiment, Run } from "../api/types.js" */

/** @param {{id: string}} props */
export function ExperimentPage({ id }) {
  /** @type {Resource<Experiment>} */
  const resource = useResource(path`experiments/${id}`, { every: 500, until: hasEnded });
  const action = useAction();
  const saveCsv = () => action.run(() => saveReply(path`experiments/${id}/csv`, `experiment-${id}.csv`));
  return loaded(resource, (experiment) => {
    const { image, repeats, error } = experiment;
    const cells = experiment.cells.filter((cell) => cell.runs.length > 0);
    return stack(
      heading(`Experiment on ${experiment.table}`, ["Image ", imageLink(image), ` · ${counted(repeats, "run")} of each combination`],
        h("span", { role: "status" }, badge(experiment.state)),
        hasEnded(experiment) ? operateButton("Run again…", () => openExperimentForm(experiment)) : cancelButton(id, action),
        cells.length > 0 && button("Download CSV", saveCsv)),
      failure(action.error),
      error && notice("bad", error.detail),
      !hasEnded(experiment) && card(progressBar("Experiment", experiment.percent / 100, "thick")),
      cells.length > 0 && [h(Chart, { cells }), card(h("h2", null, "Medians"), medians(cells))]);
  });
}

/** @param {Cell[]} cells */
function medians(cells) {
  /** @param {string} title @param {(run: Run) => number} measure */
  const median = (title, measure, format = count) => figure(title, (/** @type {Cell} */ cell) => medianOf(cell, measure), format);
  return table(cells, {
    label: "Medians",
    columns: [
      { title: "Options", cell: (it) => name(writeOptions(it.options)) },
      median("Time", (run) => run.totalMillis, duration),
      median("Workers", (run) => run.workersLaunched),
      median("Index rounds", (run) => run.indexRounds),
      median("Reads", (run) => run.io.reads),
      median("Written", (run) => run.io.bytesWritten, bytes),
      median("Read wait", (run) => run.io.readWaitMillis, duration),
      median("Lock wait", (run) => run.lockWaitMillis, duration),
    ],
  });
}
