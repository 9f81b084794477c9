import { h } from "preact";
import { count, counted, duration } from "../ui/format.js";
import { figure, named, table } from "../ui/table.js";
import { card, facts, name, notice, stack } from "../ui/widgets.js";
/** @import { Job, VerifyResult } from "../api/types.js" */

/** @param {Job} job */
export function verifyResult({ state, result }) {
  const { findingCount, tables, indexes, pages, elapsedMillis } = /** @type {VerifyResult} */ (result);
  const clean = state === "succeeded" ? notice("good", "No damage found.") : notice("warn", "No damage in the part that was read.");
  return card(
    facts({ Time: duration(elapsedMillis), Tables: count(tables), Indexes: count(indexes), Pages: count(pages) }),
    findingCount === 0 ? clean : findingsOf(result));
}

/** @param {VerifyResult} result */
function findingsOf({ findings, findingCount, unlisted = [] }) {
  return stack(
    h("h2", null, counted(findingCount, "finding")),
    findings.length < findingCount && notice("warn", `The list is cut: it holds ${count(findings.length)} of the ${count(findingCount)} findings.`),
    table(findings, {
      label: "Findings",
      columns: [
        named("Database", (it) => it.database ?? ""),
        named("Relation", (it) => it.relation ?? ""),
        { title: "Kind", cell: (it) => it.type.toLowerCase().replaceAll("_", " "), order: (it) => it.type },
        { title: "Finding", cell: (it) => name(it.message) },
      ],
    }),
    unlisted.length > 0 && table(unlisted, {
      label: "Unlisted findings",
      columns: [
        named("Database", (it) => it.database ?? ""),
        named("Relation", (it) => it.relation ?? ""),
        figure("Findings not listed", (it) => it.count),
      ],
    }));
}
