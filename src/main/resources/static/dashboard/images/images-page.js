import { call, path, send } from "../api.js";
import { h, replace } from "../dom.js";
import { field, input, openForm, tick } from "../form.js";
import { count, time } from "../format.js";
import { Table } from "../table.js";
import { watch } from "../watch.js";
import { badge, button, card, gauge, heading, name } from "../widgets.js";
/** @import { Image } from "../types.js" */

/** PostgreSQL stops taking writes shortly before this age. */
const WRAPAROUND_AGE = 2 ** 31;
/** The default of autovacuum_freeze_max_age. */
const OVERDUE_AGE = 200_000_000;

/** @param {HTMLElement} page @param {AbortSignal} signal */
export async function showImages(page, signal) {
  /** @type {Table<Image>} */
  const table = new Table("Images", [
    { title: "Image", cell: (it) => h("a", { href: path`#/images/${it.name}` }, name(it.name)), order: (it) => it.name },
    { title: "State", cell: stateOf, order: (it) => it.state },
    { title: "Kind", cell: kindOf },
    { title: "PostgreSQL", cell: (it) => String(it.version ?? "") },
    { title: "Added", cell: (it) => time(it.createdAt), order: (it) => it.createdAt },
    { title: "XID age", cell: (it) => ageOf(it.xidAge), order: (it) => it.xidAge ?? -1, numeric: true },
  ], { empty: "No images yet. Upload an archive of a stopped data directory, or attach one in place.", sortedBy: "Image" });
  const actions = [button("Attach…", openAttachForm), button("Upload…", openUploadForm, "primary")];
  replace(page, heading("Images", "Data directories of stopped PostgreSQL clusters.", ...actions), card(table.element));
  await watch("images", 5000, signal, ({ images }) => void table.show(images));
}

/** @param {Image} image */
export function stateOf({ state, usable }) {
  if (usable) return badge("ready", "good");
  return badge(state === "stopped" ? "blocked" : state.replaceAll("_", " "), state === "fenced" ? "busy" : "warn");
}

/** @param {Image} image */
export const kindOf = ({ kind, slice }) => (slice ? `${kind} slice` : kind);

/** An age, and how far it is on the way to wraparound. @param {number | null | undefined} age */
export function ageOf(age) {
  if (age === null || age === undefined) return null;
  return gauge(count(age), age / WRAPAROUND_AGE, age < OVERDUE_AGE ? "var(--accent)" : "var(--bad)");
}

function openUploadForm() {
  const image = input("name", { required: true });
  const archive = input("archive", { type: "file", required: true });
  const recover = input("recover", { type: "checkbox" });
  openForm("Upload an image", "Upload", [
    field("Name", image),
    field("Archive", archive, "tar, tar.gz, tar.zst, tar.lz4 or zip of a data directory."),
    tick("Have PostgreSQL recover it, if it is a backup or has crashed", recover),
  ], async () => {
    const route = path`images/${image.value.trim()}?recover=${String(recover.checked)}`;
    open(await (await call(route, { method: "PUT", body: archive.files?.[0] })).json());
  });
}

function openAttachForm() {
  const image = input("name", { required: true });
  const directory = input("path", { required: true });
  openForm("Attach a data directory", "Attach", [
    field("Name", image),
    field("Path", directory, "On the service's machine, under one of coldvac.attach-roots. Jobs change it in place."),
  ], async () => open(await send("POST", "images", { name: image.value.trim(), path: directory.value })));
}

/** @param {Image} image */
function open(image) {
  location.hash = path`#/images/${image.name}`;
}
