import { h } from "preact";
import { path, send } from "../api/client.js";
import { useResource } from "../api/resource.js";
import { eachOnce, readOptions, readValue, splitList, splitOption, writeOptions, writeValue } from "../jobs/option-text.js";
import { go } from "../shell/address.js";
import { dialog, openDialog } from "../ui/dialog.js";
import { field, input, select, textOf } from "../ui/form.js";
import { row } from "../ui/widgets.js";
/** @import { Resource } from "../api/resource.js" */
/** @import { Experiment, ImageList } from "../api/types.js" */

/** @param {Partial<Experiment>} preset */
export const openExperimentForm = (preset) => openDialog(h(ExperimentForm, { preset }));

/** @param {{preset: Partial<Experiment>}} props */
function ExperimentForm({ preset }) {
  const { image, database, table, grid = { parallel: [0, 1], batchLookup: ["on", "off"] }, options = {}, repeats = 3 } = preset;
  /** @type {Resource<ImageList>} */
  const list = useResource("images");
  const gridText = Object.entries(grid).map(([name, values]) => `${name} = ${values.map(writeValue).join(", ")}`).join("\n");
  return dialog({ title: "New experiment", action: "Run", submit },
    field("Image", select("image", list.value?.images.map((it) => it.name) ?? [], { chosen: image })),
    row(
      field("Database", input("database", { defaultValue: database ?? "" })),
      field("Table", input("table", { defaultValue: table, required: true }))),
    field("Grid", h("textarea", { name: "grid", rows: 3, spellcheck: false, defaultValue: gridText }), "One option a line, with commas between its values."),
    row(
      field("Options of every run", input("options", { defaultValue: writeOptions(options), placeholder: "wal=none" })),
      field("Repeats of each combination", input("repeats", { type: "number", min: 1, defaultValue: String(repeats), required: true }))));
}

/** @param {FormData} data */
async function submit(data) {
  const axes = textOf(data, "grid").split("\n").filter((line) => line.trim()).map(splitOption);
  const { id } = await send("POST", "experiments", {
    image: textOf(data, "image"),
    database: textOf(data, "database") || undefined,
    table: textOf(data, "table"),
    grid: eachOnce(axes.map(([name, values]) => [name, splitList(values).map((value) => readValue(name, value))])),
    options: eachOnce(readOptions(textOf(data, "options"))),
    repeats: Number(textOf(data, "repeats")),
  });
  go(path`#/experiments/${id}`);
}
