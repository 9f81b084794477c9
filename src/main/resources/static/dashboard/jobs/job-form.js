import { send, path } from "../api.js";
import { h } from "../dom.js";
import { field, input, openForm, parseSettings, select, splitList, tick } from "../form.js";
/** @import { Job } from "../types.js" */

/**
 * @param {string} image
 * @param {string[]} databases
 * @param {{database?: string, table?: string}} preset
 */
export function openJobForm(image, databases, preset = {}) {
  const type = select("type", [["vacuum", "Vacuum"], ["inspect", "Inspect: measure only"], ["verify", "Verify: look for damage"]]);
  const database = select("database", [["", "All databases"], ...databases.map((it) => /** @type {[string, string]} */ ([it, it]))], preset.database);
  const tables = input("tables", { value: preset.table, placeholder: "all" });
  const presetShown = tables.value;
  const dryRun = input("dryRun", { type: "checkbox" });
  const freeze = input("freeze", { type: "checkbox" });
  const switches = h("div", { class: "row" }, tick("Dry run: write nothing", dryRun), tick("Freeze", freeze));
  const limits = limitFields({});
  const more = input("options", { placeholder: "heapVacuumWorkers=2, truncate=off" });
  type.addEventListener("change", () => (switches.hidden = type.value !== "vacuum"));

  openForm(`Start a job on ${image}`, "Start", [
    h("div", { class: "row" }, field("Job", type), field("Database", database)),
    field("Tables", tables, "Names as in SQL, with commas between them."),
    switches,
    limits.element,
    field("Other options", more),
  ], async () => {
    const ticked = [dryRun, freeze].filter((box) => box.checked && !switches.hidden).map((box) => [box.name, true]);
    const limited = Object.entries(limits.read()).filter(([, value]) => value !== null);
    const options = { ...parseSettings(splitList(more.value)), ...Object.fromEntries([...ticked, ...limited]) };
    const request = { type: type.value, image, database: database.value || undefined, options };
    // A text field drops the line breaks that a name may hold, which could make it another table's.
    const names = preset.table && tables.value === presetShown ? [preset.table] : splitList(tables.value);
    const job = await send("POST", "jobs", names.length ? { ...request, tables: names } : request);
    location.hash = path`#/jobs/${job.id}`;
  });
}

/** @param {Job} job */
export function openRetuneForm(job) {
  const limits = limitFields(job.options);
  openForm("Retune the job", "Apply", [limits.element], () => send("PATCH", path`jobs/${job.id}`, { options: limits.read() }));
}

/** The options that can change while a job runs. An empty field reads as null, the default. @param {Job["options"]} now */
function limitFields(now) {
  const workers = input("parallel", { type: "number", min: 0, placeholder: "automatic", value: String(now.parallel ?? "") });
  const rate = input("maxBytesPerSecond", { placeholder: "none, or 50MB", value: String(now.maxBytesPerSecond ?? "") });
  return {
    element: h("div", { class: "row" }, field("Workers beside the leader", workers), field("Limit per second", rate)),
    read: () => Object.fromEntries([workers, rate].map((it) => [it.name, it.value.trim() || null])),
  };
}
