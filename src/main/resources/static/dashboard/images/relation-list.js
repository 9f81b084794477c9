import { path } from "../api/client.js";
import { useResource } from "../api/resource.js";
import { openJobForm } from "../jobs/job-form.js";
import { operateButton } from "../ui/buttons.js";
import { bytes } from "../ui/format.js";
import { figure, named, table } from "../ui/table.js";
import { caption, card, loaded, notice, stack } from "../ui/widgets.js";
import { ageOf } from "./labels.js";
import { isSystemTable, useTableFilter } from "./table-filter.js";
/** @import { Resource } from "../api/resource.js" */
/** @import { Relation, RelationList as Relations } from "../api/types.js" */

/** An image's tables as its catalogs have them now. @param {{image: string, version: string}} props */
export function RelationList({ image, version }) {
  /** @type {Resource<Relations>} */
  const list = useResource(path`images/${image}/relations?system=true`, { version });
  const { controls, passes } = useTableFilter("tables");
  /** Most TOAST tables stay empty, and would crowd out the rest. @param {Relation} relation */
  const isShown = ({ database, name, owner, bytes }) =>
    passes(`${database} ${name} ${owner ?? ""}`, isSystemTable(owner ?? name) || (Boolean(owner) && bytes === 0));
  /** @param {Relation} relation */
  const vacuumButton = ({ database, name }) =>
    operateButton("Vacuum…", () => openJobForm({ image, database, tables: [name] }), { style: "link", spoken: `Vacuum ${name}` });

  return card(
    caption("Tables", null, controls),
    loaded(list, ({ relations, warnings }) => stack(
      warnings.map((warning) => notice("warn", warning)),
      table(relations.filter(isShown), {
        label: "Tables",
        keyOf: (it) => `${it.oid} ${it.database}`,
        sortedBy: "Size",
        pageRows: 10,
        empty: "No such tables.",
        columns: [
          named("Table", (it) => (it.owner ? `${it.owner} (TOAST)` : it.name)),
          named("Database", (it) => it.database),
          figure("Size", (it) => it.bytes, bytes),
          figure("Index size", (it) => it.totalBytes - it.bytes, bytes),
          { title: "XID age", cell: (it) => ageOf(it.xidAge), order: (it) => it.xidAge, numeric: true },
          { title: "Action", cell: vacuumButton, untitled: true },
        ],
      }))));
}
