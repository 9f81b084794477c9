import { path } from "../api/client.js";
import { useResource } from "../api/resource.js";
import { imageLink } from "../images/labels.js";
import { operateButton } from "../ui/buttons.js";
import { count, percent, time } from "../ui/format.js";
import { table } from "../ui/table.js";
import { badge, card, heading, link, loaded, name, stack } from "../ui/widgets.js";
import { openExperimentForm } from "./experiment-form.js";
/** @import { Resource } from "../api/resource.js" */
/** @import { Experiment } from "../api/types.js" */

export function ExperimentsPage() {
  /** @type {Resource<{experiments: Experiment[]}>} */
  const list = useResource("experiments", { every: 1000 });
  return stack(
    heading("Experiments", "Vacuum copies of one table with each combination of options, and compare. The image stays as it is.",
      operateButton("New experiment…", () => openExperimentForm({}), { style: "primary" })),
    card(loaded(list, ({ experiments }) => table(experiments, {
      label: "Experiments",
      keyOf: (it) => it.id,
      empty: "No experiments yet.",
      columns: [
        { title: "Grid", cell: (it) => link(path`#/experiments/${it.id}`, name(Object.keys(it.grid).join(" × ") || "one cell")) },
        { title: "Image", cell: (it) => imageLink(it.image) },
        { title: "Table", cell: (it) => name(it.table) },
        { title: "State", cell: (it) => [badge(it.state), it.state === "running" && ` ${percent(it.percent)}`] },
        { title: "Submitted", cell: (it) => time(it.createdAt) },
        { title: "Repeats", cell: (it) => count(it.repeats), numeric: true },
      ],
    }))));
}
