import { h } from "preact";
import { path, send } from "../api/client.js";
import { saveLink } from "../api/save.js";
import { openJobForm } from "../jobs/job-form.js";
import { go } from "../shell/address.js";
import { operateButton } from "../ui/buttons.js";
import { confirmFirst, dialog, openDialog } from "../ui/dialog.js";
import { field, select, textOf } from "../ui/form.js";
import { isRecoverable } from "./remarks.js";
import { PartsForm } from "./upload-form.js";
/** @import { Image } from "../api/types.js" */
/** @import { useAction } from "../ui/buttons.js" */

/** The buttons that fit an image's state. @param {Image} image @param {ReturnType<typeof useAction>} recovery */
export function imageActions(image, recovery) {
  const { name, kind, state, missingArchives } = image;
  const [addStyle, recoverStyle] = missingArchives.length > 0 ? ["primary", undefined] : [undefined, "primary"];
  return [
    kind === "stored" ? operateButton("Delete…", () => confirmDelete(image)) : operateButton("Detach…", () => confirmDetach(image)),
    operateButton("Download…", () => openDialog(downloadForm(name))),
    kind === "stored" && state === "base_backup"
      && operateButton("Add files…", () => openDialog(h(PartsForm, { image: name })), { style: addStyle }),
    isRecoverable(image) || recovery.busy
      ? operateButton(recovery.busy ? "Recovering…" : "Recover…", () => confirmRecovery(image, recovery), { style: recoverStyle, busy: recovery.busy })
      : operateButton("Start a job…", () => openJobForm({ image: name }), { style: "primary" }),
  ];
}

/** @param {Image} image */
function confirmDelete({ name }) {
  confirmFirst(`Delete ${name}?`, "Its files are removed for good, with all that jobs have done to them.", "Delete", () => remove(name));
}

/** @param {Image} image */
function confirmDetach({ name, path: directory }) {
  confirmFirst(`Detach ${name}?`, `The service forgets the image and its policy. ${directory} stays as it is.`, "Detach", () => remove(name));
}

/** @param {string} image */
async function remove(image) {
  await send("DELETE", path`images/${image}`);
  go("#/images");
}

/** It can take hours, so the page waits for it, and not the dialog. @param {Image} image @param {ReturnType<typeof useAction>} recovery */
function confirmRecovery({ name, state, path: directory }, recovery) {
  const effect = state === "crashed"
    ? "PostgreSQL replays the WAL and stops cleanly."
    : "PostgreSQL replays the WAL and makes it a primary, which can no longer follow its original or be restored to another time.";
  const files = directory ? `the files in ${directory}` : "the image's files";
  confirmFirst(`Recover ${name}?`, `${effect} This changes ${files}, and cannot be undone.`, "Recover",
    async () => void recovery.run(() => send("POST", path`images/${name}/recover`)));
}

/** @param {string} image */
function downloadForm(image) {
  /** @param {FormData} data */
  const submit = async (data) => {
    const { url } = await send("POST", path`images/${image}/archive/link?compression=${textOf(data, "compression")}`);
    saveLink(url);
  };
  return dialog({ title: `Download ${image}`, action: "Download", submit },
    field("Format", select("compression", [["zstd", "tar.zst"], ["gzip", "tar.gz"], ["none", "tar"]]),
      "Unpack it with tar -xpf into an empty directory. Jobs that write wait until the download ends."));
}
