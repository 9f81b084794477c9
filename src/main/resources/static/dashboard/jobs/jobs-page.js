import { h } from "preact";
import { useResource } from "../api/resource.js";
import { go, useAddress } from "../shell/address.js";
import { select } from "../ui/form.js";
import { count, counted } from "../ui/format.js";
import { card, heading, link, loaded, muted, stack } from "../ui/widgets.js";
import { jobTable } from "./job-table.js";
/** @import { Resource } from "../api/resource.js" */
/** @import { ImageList, JobList } from "../api/types.js" */

const PAGE_JOBS = 25;
const STATES = ["queued", "running", "succeeded", "failed", "cancelled"];
const KINDS = ["vacuum", "shrink", "dry run", "inspect", "verify", "autovacuum", "experiment"];
/** The kinds that are not simply a type. @type {Map<string, {type: string, dryRun: string, full?: string}>} */
const VACUUMS = new Map(Object.entries({
  vacuum: { type: "vacuum", dryRun: "false", full: "false" },
  shrink: { type: "vacuum", dryRun: "false", full: "true" },
  "dry run": { type: "vacuum", dryRun: "true" },
}));

export function JobsPage() {
  const { query } = useAddress();
  const [image, kind, state] = ["image", "kind", "state"].map((name) => query.get(name) ?? "");
  const page = Math.max(1, Number.parseInt(query.get("page") ?? "") || 1);
  /** @type {Resource<ImageList>} */
  const images = useResource("images");
  /** @type {Resource<JobList>} */
  const list = useResource(
    `jobs${queryOf({ image, state, ...(VACUUMS.get(kind) ?? { type: kind }), page: String(page - 1), size: String(PAGE_JOBS) })}`,
    { every: 1000 });

  /** @param {Record<string, string>} change */
  const addressWith = (change) => `#/jobs${queryOf({ image, kind, state, ...change })}`;
  /** The chosen one is offered even if it is gone, as an image can be. @param {string} name @param {string} chosen @param {string[]} choices */
  const filter = (name, chosen, choices) => select(name, [["", `All ${name}s`], ...new Set([...choices, chosen].filter(Boolean))], {
    chosen,
    spoken: `Filter by ${name}`,
    onChoice: (value) => go(addressWith({ [name]: value })),
  });
  return stack(
    heading("Jobs", "Newest first.",
      filter("image", image, images.value?.images.map((it) => it.name) ?? []), filter("kind", kind, KINDS), filter("state", state, STATES)),
    card(
      loaded(list, ({ jobs }) => jobTable(jobs, query.size > 0 ? "No such jobs." : "No jobs. Start one from an image's page.")),
      pager(page, list.value?.total, (to) => addressWith({ page: String(to) }))));
}

/** Its links stay while a page loads, and so keep the focus. @param {number} page @param {number | undefined} total @param {(page: number) => string} addressOf */
function pager(page, total, addressOf) {
  const pages = total === undefined ? page + 1 : Math.max(1, Math.ceil(total / PAGE_JOBS));
  return h("nav", { class: "row end", "aria-label": "Pages" },
    total !== undefined && muted(`${counted(total, "job")} · page ${count(page)} of ${count(pages)}`),
    page > 1 && link(addressOf(Math.min(page - 1, pages)), "Newer"),
    page < pages && link(addressOf(page + 1), "Older"));
}

/** @param {Record<string, string>} values those that are empty are left out */
function queryOf(values) {
  const query = new URLSearchParams(Object.entries(values).filter(([, value]) => value));
  return query.size > 0 ? `?${query}` : "";
}
