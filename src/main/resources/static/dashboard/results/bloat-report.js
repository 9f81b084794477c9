import { h } from "preact";
import { path } from "../api/client.js";
import { saveReply } from "../api/save.js";
import { isSystemTable, useTableFilter } from "../images/table-filter.js";
import { openJobForm } from "../jobs/job-form.js";
import { button, operateButton, useAction } from "../ui/buttons.js";
import { dialog, openDialog } from "../ui/dialog.js";
import { bytes, sum } from "../ui/format.js";
import { figure, named, table } from "../ui/table.js";
import { bar, command, failure, legend, muted, row, stack } from "../ui/widgets.js";
/** @import { Bloat, InspectResult, Job } from "../api/types.js" */

const KEPT = { label: "after a rewrite", colour: "var(--live)" };
const RECLAIMABLE = { label: "reclaimable", colour: "var(--dead)" };

/** An inspection's tables, by what each would give back. @param {{job: Job, outdated?: boolean}} props */
export function BloatReport({ job, outdated }) {
  const { controls, passes } = useTableFilter("the bloat report");
  const { run, error } = useAction();
  const { bloat } = /** @type {InspectResult} */ (job.result);
  if (!bloat?.length) return muted("This measurement has no bloat report.");
  const shown = bloat.filter((it) => passes(`${it.database} ${it.name}`, isSystemTable(it.name) && it.advice === "nothing"));
  const largest = shown.reduce((most, it) => Math.max(most, it.bytes), 0);
  /** @param {Bloat} it */
  const sizeBar = (it) => bar([
    { ...KEPT, share: (it.bytes - it.reclaimableBytes) / largest },
    { ...RECLAIMABLE, share: it.reclaimableBytes / largest },
  ], "thick open wide");
  const total = h("p", { class: "grow" },
    h("strong", null, bytes(sum(shown, (it) => it.reclaimableBytes))),
    ` of ${bytes(sum(shown, (it) => it.bytes))} ${outdated ? "was" : "is"} reclaimable in these tables, with their indexes.`);

  return stack(
    row(total, controls, button("Download CSV", () => run(() => saveReply(path`jobs/${job.id}/csv`, `bloat-${job.image}.csv`)))),
    failure(error),
    h("div", { class: outdated ? "outdated" : undefined }, table(shown, {
      label: "Bloat",
      keyOf: (it) => JSON.stringify([it.database, it.name]),
      sortedBy: "Reclaimable",
      pageRows: 10,
      empty: "No such tables.",
      columns: [
        named("Table", (it) => it.name),
        named("Database", (it) => it.database),
        { title: "Size and waste", cell: sizeBar, untitled: true },
        figure("Size", (it) => it.bytes, bytes),
        figure("Reclaimable", (it) => it.reclaimableBytes, bytes),
        figure("Dead rows", (it) => it.deadTuples),
        figure("Dead line pointers", (it) => it.deadItems),
        figure("Free space", (it) => it.freeBytes, bytes),
        { title: "Advice", cell: (it) => adviceButton(job.image, it) },
      ],
    })),
    legend([KEPT, RECLAIMABLE]));
}

/** @param {string} image @param {Bloat} bloat */
function adviceButton(image, bloat) {
  const { database, name, advice, vacuumFlags: flags } = bloat;
  if (advice === "nothing") return h("span", { class: "muted" }, "nothing");
  if (!flags) {
    const statement = advice === "reindex" ? "Reindex" : "VACUUM FULL";
    return button(`${statement}…`, () => openDialog(serverAdvice(bloat)), { style: "small", spoken: `${statement} ${name}` });
  }
  const options = { full: flags.includes("--full"), freeze: flags.includes("--freeze"), ...(flags.includes("--wal") && { wal: "none" }) };
  const verb = options.full ? "Shrink" : options.freeze ? "Freeze" : "Vacuum";
  return operateButton(`${verb}…`, () => openJobForm({ image, database, tables: [name], options }), { style: "small", spoken: `${verb} ${name}` });
}

/** @param {Bloat} bloat */
function serverAdvice({ database, name, sql }) {
  return dialog({ title: `Advice for ${name}`, action: "Close", dismiss: null, submit: async () => {} },
    h("p", null, `Only a running server can do this. Start it, and run in the database ${database}:`),
    command(sql.map((statement) => `${statement};`).join("\n")));
}
