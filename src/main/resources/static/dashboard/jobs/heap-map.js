import { h, svg } from "../dom.js";
import { count } from "../format.js";
import { legend } from "../widgets.js";
/** @import { RelationResult } from "../types.js" */

const SERIES = [
  { label: "live", colour: "var(--live)" },
  { label: "dead", colour: "var(--dead)" },
  { label: "free", colour: "var(--free)" },
  { label: "truncated", colour: "var(--cut)" },
];

/**
 * The heap from its first block to its last, before and after. Each column is a range of blocks, and its height is
 * split as their bytes are. The pointer or the arrow keys pick a column to read.
 * @param {RelationResult} relation
 */
export function heapMap({ pagesBefore, pagesAfter, heapMap: { blocksPerCell, deadBefore, freeBefore, freeAfter } }) {
  const cells = deadBefore.length;
  const usedBefore = freeBefore.map((free) => 100 - free);
  const liveBefore = usedBefore.map((used, cell) => Math.max(0, used - deadBefore[cell]));
  const usedAfter = freeAfter.map((free) => 100 - free);
  /** @param {number} blocks */
  const across = (blocks) => `${(100 * blocks) / pagesBefore}%`;

  /** @param {number[]} heights @param {string} colour */
  const area = (heights, colour) => {
    const steps = heights.map((height, cell) => `V${100 - height}H${(cell + 1) * blocksPerCell}`);
    return svg("path", { d: `M0 100${steps.join("")}V100Z`, style: `fill: ${colour}` });
  };
  /** @param {Element[]} areas */
  const drawing = (...areas) => svg("svg", { viewBox: `0 0 ${pagesBefore} 100`, preserveAspectRatio: "none" }, ...areas);
  const cursors = [0, 1].map(() => h("span", { class: "cursor", hidden: true }));
  const before = h("div", { class: "strip" }, drawing(area(usedBefore, "var(--dead)"), area(liveBefore, "var(--live)")), cursors[0]);
  const cut = h("span", { class: "cut", style: `left: ${across(pagesAfter)}` });
  const after = h("div", { class: "strip" }, drawing(area(usedAfter, "var(--live)")), cut, cursors[1]);
  const readout = h("span", { "aria-live": "polite" });

  let picked = 0;
  /** @param {number} cell */
  const pick = (cell) => {
    picked = Math.max(0, Math.min(cells - 1, cell));
    const first = picked * blocksPerCell;
    const last = Math.min(pagesBefore, first + blocksPerCell) - 1;
    const outcome = first >= pagesAfter ? "truncated" : `${freeAfter[picked]}% free`;
    const blocks = first === last ? `Block ${count(first)}` : `Blocks ${count(first)} to ${count(last)}`;
    readout.textContent = `${blocks}: ${deadBefore[picked]}% dead and ${freeBefore[picked]}% free before, ${outcome} after`;
    for (const cursor of cursors) {
      cursor.hidden = false;
      cursor.style.cssText = `left: ${across(first)}; width: ${across(last + 1 - first)}`;
    }
  };
  /** @param {PointerEvent} event */
  const pointermove = (event) => {
    const { left, width } = before.getBoundingClientRect();
    pick(Math.floor((((event.clientX - left) / width) * pagesBefore) / blocksPerCell));
  };
  /** @param {KeyboardEvent} event */
  const keydown = (event) => {
    const target = { ArrowLeft: picked - 1, ArrowRight: picked + 1, Home: 0, End: cells - 1 }[event.key];
    if (target === undefined || event.altKey) return;
    event.preventDefault();
    pick(target);
  };

  const label = "Heap before and after. The arrow keys move along it.";
  return h("div", { class: "heap-map", role: "group", "aria-label": label, tabindex: 0, pointermove, keydown, focus: () => pick(picked) },
    h("span", {}, "Before"), before,
    h("span", {}, "After"), after,
    h("div", { class: "axis" }, h("span", {}, "block 0"), h("span", {}, count(pagesBefore - 1))),
    h("div", { class: "axis row" }, legend(SERIES), readout));
}
