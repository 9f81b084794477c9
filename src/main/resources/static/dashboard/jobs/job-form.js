import { h } from "preact";
import { useState } from "preact/hooks";
import { path, send } from "../api/client.js";
import { useResource } from "../api/resource.js";
import { go } from "../shell/address.js";
import { dialog, openDialog } from "../ui/dialog.js";
import { field, input, select, textOf, tick } from "../ui/form.js";
import { muted, notice, row } from "../ui/widgets.js";
import { schemasOf } from "./labels.js";
import { eachOnce, readOptions, splitList, writeOptions } from "./option-text.js";
/** @import { Resource } from "../api/resource.js" */
/** @import { Image, Job } from "../api/types.js" */
/** @import { Choice } from "../ui/form.js" */
/** @import { Entry } from "./option-text.js" */
/** @typedef {Partial<Job> & {image: string}} Preset */

/** @type {Choice[]} */
const TYPES = [["vacuum", "Vacuum"], ["inspect", "Inspect: measure only"], ["verify", "Verify: look for damage"]];
const SWITCHES = {
  freeze: "Freeze every row that can be frozen",
  full: "Shrink: give the space back, as VACUUM FULL does",
  analyze: "Analyze: have PostgreSQL gather statistics",
  dryRun: "Dry run: write nothing",
};
/** The options that can change while a job runs. */
const LIMITS = ["parallel", "maxBytesPerSecond"];
const NO_WAL = "Without WAL, standbys, archive recovery and incremental backups stop at this job. A logged table can be shrunk only that way.";

/** @param {Preset} preset */
export const openJobForm = (preset) => openDialog(h(JobForm, { preset }));

/** @param {Job} job */
export function openRetuneForm({ id, options }) {
  /** An empty field gives null, which restores the default. @param {FormData} data */
  const submit = (data) =>
    send("PATCH", path`jobs/${id}`, { options: Object.fromEntries(LIMITS.map((name) => [name, textOf(data, name) || null])) });
  openDialog(dialog({ title: "Retune the job", action: "Apply", submit }, limitFields(options)));
}

/** @param {{preset: Preset}} props */
function JobForm({ preset }) {
  const { image, database, tables = [], options = {}, schemas, excludeSchemas, priority, recover } = preset;
  /** @type {Resource<Image>} */
  const { value: known } = useResource(path`images/${image}`);
  const [type, setType] = useState(preset.type ?? "vacuum");
  const [ticked, setTicked] = useState(options);
  const isVacuum = type === "vacuum";
  const databases = new Set([...(database ? [database] : []), ...(known?.databases.map((it) => it.name) ?? [])]);
  // Advice leaves the WAL on for a table that can be shrunk with it. Any other shrink is taken to be of a logged table.
  const needsNoWal = isVacuum && Boolean(ticked.full) && !(options.full && options.wal !== "none");
  const asksAboutWal = isVacuum && !ticked.dryRun && Boolean(ticked.full || options.wal === "none");
  const others = Object.entries(options).filter(([name]) => !(name in SWITCHES) && !LIMITS.includes(name) && name !== "wal");

  /** @param {FormData} data */
  const submit = async (data) => {
    /** @type {Entry[]} */
    const entries = [
      ...[...Object.keys(SWITCHES), ...LIMITS].map((name) => /** @type {Entry} */ ([name, textOf(data, name)])).filter(([, value]) => value),
      ...readOptions(textOf(data, "options")),
    ];
    // A dry run harms no standby, so it needs no consent.
    const impliesNoWal = data.has("dryRun") && (needsNoWal || options.wal === "none") && !entries.some(([name]) => name === "wal");
    if (data.has("wal") || impliesNoWal) entries.push(["wal", "none"]);
    const scope = { database: data.get("database") || undefined, tables: tablesOf(data, tables), ...(isVacuum && { schemas, excludeSchemas }) };
    const job = await send("POST", "jobs", { type, image, ...scope, priority, recover, options: eachOnce(entries) });
    go(path`#/jobs/${job.id}`);
  };
  const switches = Object.entries(SWITCHES).map(([name, label]) =>
    tick(label, name, { checked: Boolean(ticked[name]), onChange: (event) => setTicked({ ...ticked, [name]: event.currentTarget.checked }) }));

  return dialog({ title: `Start a job on ${image}`, action: "Start", submit },
    row(
      field("Job", select("type", TYPES, { chosen: type, onChoice: setType })),
      field("Database", select("database", [["", "All databases"], ...databases], { chosen: database }))),
    field("Tables", input("tables", { defaultValue: tables.join(", "), placeholder: "all" }), "Names as in SQL, with commas between them."),
    isVacuum && schemasOf(preset) && muted(schemasOf(preset)),
    isVacuum && h("div", null, switches),
    asksAboutWal && notice("warn", NO_WAL, tick("Write no WAL. I will rebuild the standbys and take a new full backup", "wal", { required: needsNoWal })),
    limitFields(options),
    field("Other options", input("options", { defaultValue: writeOptions(Object.fromEntries(others)) }), 'As in truncate=off, tableParallel={"orders": 0}'));
}

/** @param {FormData} data @param {string[]} preset */
function tablesOf(data, preset) {
  // A text field drops the line breaks that a name may hold, which could make it another table's.
  const untouched = data.get("tables") === preset.join(", ").replace(/[\r\n]/g, "");
  const tables = untouched ? preset : splitList(textOf(data, "tables"));
  return tables.length > 0 ? tables : undefined;
}

/** @param {Job["options"]} now */
function limitFields({ parallel = "", maxBytesPerSecond = "" }) {
  return row(
    field("Workers beside the leader", input("parallel", { type: "number", min: 0, placeholder: "automatic", defaultValue: String(parallel) })),
    field("Limit per second", input("maxBytesPerSecond", { placeholder: "none, or 50MB", defaultValue: String(maxBytesPerSecond) })));
}
