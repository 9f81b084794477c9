import { h } from "preact";
import { holdsOn } from "../images/labels.js";
import { bytes, count, duration, sum } from "../ui/format.js";
import { figure, named, table } from "../ui/table.js";
import { caption, card, facts, stack } from "../ui/widgets.js";
import { BloatReport } from "./bloat-report.js";
/** @import { InspectResult, Job } from "../api/types.js" */

/** @param {Job} job */
export function inspectResult(job) {
  const { horizon, relations, elapsedMillis } = /** @type {InspectResult} */ (job.result);
  return stack(
    card(facts({
      Time: duration(elapsedMillis),
      Tables: count(relations.length),
      "Dead space": bytes(sum(relations, (it) => it.deadTupleLen)),
      "Dead line pointers": count(sum(relations, (it) => it.deadItems)),
      "Free space": bytes(sum(relations, (it) => it.freeSpace)),
      "Horizon's XID age": count(horizon.xidAge),
    })),
    holdsOn(horizon),
    card(caption("Bloat", "As it was when this job ran."), h(BloatReport, { job })),
    card(caption("Heaps", "Each table and TOAST table by itself."), table(relations, {
      label: "Inspected tables",
      sortedBy: "Dead space",
      pageRows: 10,
      columns: [
        named("Table", (it) => it.name),
        named("Database", (it) => it.database),
        figure("Size", (it) => it.tableLen, bytes),
        figure("Live rows", (it) => it.tupleCount),
        figure("Dead rows", (it) => it.deadTupleCount),
        figure("Dead space", (it) => it.deadTupleLen, bytes),
        figure("Dead line pointers", (it) => it.deadItems),
        figure("Free space", (it) => it.freeSpace, bytes),
        figure("XID age", (it) => it.xidAge),
      ],
    })));
}
