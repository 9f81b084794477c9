import { h } from "preact";
import { notice, paragraphs, stack } from "../ui/widgets.js";
import { holdsOn } from "./labels.js";
/** @import { Image } from "../api/types.js" */

/** The states that PostgreSQL can recover from. @type {Record<string, string | undefined>} */
const UNRECOVERED = {
  crashed: "This cluster was not shut down cleanly.",
  base_backup: "This is a base backup.",
  standby: "This is a standby.",
};

/** @param {Image} image */
export const isRecoverable = ({ state }) => state in UNRECOVERED;

/** What keeps jobs from an image, or from doing all that they could. @param {Image} image */
export function remarksOn(image) {
  const { state, blockers, horizon, warnings } = image;
  const step = nextStep(image);
  // The service words its advice for a shell. Here there are buttons for it.
  const remarks = blockers.map(({ detail }, i) => i === 0 && step
    ? notice(state === "fenced" ? "busy" : "warn", step, h("details", null, h("summary", null, "Details"), paragraphs(detail)))
    : notice("bad", detail));
  return stack(remarks, holdsOn(horizon), warnings.map((warning) => notice("warn", warning)));
}

/** Undefined where the page has no way to help. @param {Image} image */
function nextStep({ state, missingArchives }) {
  if (state === "fenced") return "A job is writing to this image. If none is running, one was cut off, and the next vacuum finishes its writes.";
  const step = missingArchives.length > 0
    ? `It lacks ${missingArchives.join(", ")}. Press “Add files…” to send what is missing, and then “Recover…”.`
    : "No job can run until PostgreSQL has replayed its WAL. Press “Recover…” to have that done.";
  return UNRECOVERED[state] && `${UNRECOVERED[state]} ${step}`;
}
