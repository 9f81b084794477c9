import { get, path, send } from "../api.js";
import { h, replace } from "../dom.js";
import { field, input, openForm, parseSettings, select, splitList } from "../form.js";
import { count, percent, time } from "../format.js";
import { Table } from "../table.js";
import { watch } from "../watch.js";
import { badge, button, card, heading, name } from "../widgets.js";
/** @import { Experiment, ImageList } from "../types.js" */

/** @param {HTMLElement} page @param {AbortSignal} signal */
export async function showExperiments(page, signal) {
  /** @type {ImageList} */
  const { images } = await get("images", signal);
  /** @type {Table<Experiment>} */
  const table = new Table("Experiments", [
    { title: "Grid", cell: (it) => h("a", { href: path`#/experiments/${it.id}` }, name(Object.keys(it.grid).join(" × ") || "one cell")) },
    { title: "Image", cell: (it) => name(it.image) },
    { title: "Table", cell: (it) => name(it.table) },
    { title: "State", cell: (it) => [badge(it.state), it.state === "running" && ` ${percent(it.percent)}`] },
    { title: "Submitted", cell: (it) => time(it.createdAt) },
    { title: "Repeats", cell: (it) => count(it.repeats), numeric: true },
  ], { empty: "No experiments yet." });
  const start = button("New experiment…", () => openExperimentForm(images.map((image) => image.name)), "primary");
  const about = "Vacuum copies of one table with each combination of options, and compare. The image stays as it is.";
  replace(page, heading("Experiments", about, start), card(table.element));
  await watch("experiments", 1000, signal, ({ experiments }) => void table.show(experiments));
}

/** @param {string[]} images */
function openExperimentForm(images) {
  const image = select("image", images.map((it) => [it, it]));
  const database = input("database", { required: true });
  const table = input("table", { required: true });
  const grid = h("textarea", { name: "grid", rows: 3, spellcheck: "false" }, "parallel = 0, 1\nbatchLookup = on, off");
  const repeats = input("repeats", { type: "number", min: 1, value: 3, required: true });
  openForm("New experiment", "Run", [
    field("Image", image),
    h("div", { class: "row" }, field("Database", database), field("Table", table)),
    field("Grid", grid, "One option a line, with commas between its values."),
    field("Repeats of each combination", repeats),
  ], async () => {
    const axes = Object.entries(parseSettings(grid.value.split("\n").filter((line) => line.trim())));
    const { id } = await send("POST", "experiments", {
      image: image.value,
      database: database.value,
      table: table.value,
      grid: Object.fromEntries(axes.map(([option, values]) => [option, splitList(values)])),
      repeats: repeats.valueAsNumber,
    });
    location.hash = path`#/experiments/${id}`;
  });
}
