import { h } from "preact";
import { path, send } from "../api/client.js";
import { useResource } from "../api/resource.js";
import { go } from "../shell/address.js";
import { operateButton } from "../ui/buttons.js";
import { dialog, openDialog } from "../ui/dialog.js";
import { field, input, textOf } from "../ui/form.js";
import { time } from "../ui/format.js";
import { table } from "../ui/table.js";
import { card, heading, loaded, stack } from "../ui/widgets.js";
import { ageOf, imageLink, kindOf, stateOf } from "./labels.js";
import { NAME_RULE, requireImageName } from "./name.js";
import { UploadForm } from "./upload-form.js";
/** @import { Resource } from "../api/resource.js" */
/** @import { ImageList } from "../api/types.js" */

export function ImagesPage() {
  /** @type {Resource<ImageList>} */
  const list = useResource("images", { every: 3000 });
  return stack(
    heading("Images", "Data directories of stopped PostgreSQL clusters.",
      operateButton("Attach…", () => openDialog(attachForm())),
      operateButton("Upload…", () => openDialog(h(UploadForm, null)), { style: "primary" })),
    card(loaded(list, ({ images }) => table(images, {
      label: "Images",
      keyOf: (it) => it.name,
      sortedBy: "Image",
      empty: "No images yet. Upload an archive of a stopped data directory, or attach one in place.",
      columns: [
        { title: "Image", cell: (it) => imageLink(it.name), order: (it) => it.name },
        { title: "State", cell: stateOf, order: (it) => it.state },
        { title: "Kind", cell: kindOf },
        { title: "PostgreSQL", cell: (it) => it.version },
        { title: "Added", cell: (it) => time(it.createdAt), order: (it) => it.createdAt },
        { title: "XID age", cell: (it) => ageOf(it.xidAge), order: (it) => it.xidAge ?? -1, numeric: true },
      ],
    }))));
}

function attachForm() {
  /** @param {FormData} data */
  const submit = async (data) => {
    const image = await send("POST", "images", { name: requireImageName(textOf(data, "name")), path: textOf(data, "path") });
    go(path`#/images/${image.name}`);
  };
  return dialog({ title: "Attach a data directory", action: "Attach", submit },
    field("Name", input("name", { required: true }), NAME_RULE),
    field("Path", input("path", { required: true }), "On the service's machine, under one of coldvac.attach-roots. Jobs change it in place."));
}
