import { useLayoutEffect, useMemo, useState } from "preact/hooks";
import { call, isRefusal, path, Refusal, upload } from "../api/client.js";
import { go } from "../shell/address.js";
import { dialog } from "../ui/dialog.js";
import { field, input, textOf, tick } from "../ui/form.js";
import { bytes, sum } from "../ui/format.js";
import { muted, progressBar, stack } from "../ui/widgets.js";
import { NAME_RULE, requireImageName } from "./name.js";
/** @import { Image } from "../api/types.js" */

export function UploadForm() {
  const { transfer, progress, dismiss } = useUpload();
  const [taken, setTaken] = useState("");
  /** @param {FormData} data */
  const submit = async (data) => {
    const image = requireImageName(textOf(data, "name"));
    // A browser shows no reply until it has sent the whole body, so what can be asked first is.
    const before = await find(image);
    if (before && !data.has("replace")) {
      setTaken(image);
      throw new Error(`The name "${image}" is taken. Choose another, or replace that image.`);
    }
    try {
      await transfer(path`images/${image}?recover=${data.has("recover")}&replace=${data.has("replace")}`, filesOf(data));
    } catch (error) {
      // A backup that lacks an archive is stored though it cannot be recovered, and its page asks for the rest.
      const now = error instanceof Refusal && (await find(image));
      if (!now || now.createdAt === before?.createdAt || now.missingArchives.length === 0) throw error;
    }
    go(path`#/images/${image}`);
  };
  return dialog({ title: "Upload an image", action: "Upload", dismiss, submit },
    field("Name", input("name", { required: true, onInput: () => setTaken("") }), NAME_RULE),
    field("Files", input("archive", { type: "file", multiple: true, required: true }),
      "A tar or zip of a data directory, compressed or not. Or all the files of pg_basebackup -Ft at once."),
    tick("Have PostgreSQL recover it, if it is a backup or has crashed", "recover"),
    taken && tick(`Replace ${taken}, whose files are then lost`, "replace"),
    progress);
}

/** @param {{image: string}} props */
export function PartsForm({ image }) {
  const { transfer, progress, dismiss } = useUpload();
  /** @param {FormData} data */
  const submit = async (data) => {
    // It lies among the archives, so it gets chosen with them, but recovery does not need it.
    const archives = filesOf(data).filter((file) => file.name !== "backup_manifest");
    for (const file of archives) await transfer(path`images/${image}/parts/${file.name}`, [file]);
  };
  return dialog({ title: `Add files to ${image}`, action: "Add", dismiss, submit },
    field("Files", input("archive", { type: "file", multiple: true, required: true }),
      "pg_wal.tar and the tablespaces' archives, under the names that pg_basebackup gave them."),
    progress);
}

/** An upload that ends with its dialog. */
function useUpload() {
  const [sending, setSending] = useState(/** @type {{share: number, size: number} | null} */ (null));
  const lifetime = useMemo(() => new AbortController(), []);
  useLayoutEffect(() => () => lifetime.abort(), []);
  return {
    dismiss: sending && sending.share < 1 ? "Cancel upload" : "Close",
    progress: sending && stack(
      progressBar("Upload", sending.share, "thick"),
      muted(sending.share < 1
        ? `${bytes(sending.share * sending.size)} of ${bytes(sending.size)} sent`
        : "All is sent. The service is finishing, and goes on if you close this.")),
    /** @param {string} route @param {File[]} files */
    async transfer(route, files) {
      const size = sum(files, (file) => file.size);
      setSending({ share: 0, size });
      await upload(route, files, lifetime.signal, (share) => setSending({ share, size })).finally(() => setSending(null));
    },
  };
}

/** @param {FormData} data */
const filesOf = (data) => /** @type {File[]} */ (data.getAll("archive"));

/** @param {string} image @returns {Promise<Image | null>} */
function find(image) {
  return call(path`images/${image}`)
    .then(async (body) => JSON.parse(await body.text()), (error) => (isRefusal(error, 404) ? null : Promise.reject(error)));
}
