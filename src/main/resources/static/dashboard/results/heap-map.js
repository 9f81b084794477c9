import { h } from "preact";
import { useRef, useState } from "preact/hooks";
import { count } from "../ui/format.js";
import { legend } from "../ui/widgets.js";
/** @import { ComponentChildren as Content } from "preact" */
/** @import { RelationResult } from "../api/types.js" */

const SERIES = [
  { label: "live", colour: "var(--live)" },
  { label: "dead", colour: "var(--dead)" },
  { label: "free", colour: "var(--free)" },
  { label: "truncated", colour: "var(--cut)" },
];

/**
 * The heap from its first block to its last, before and after. Each column is a range of blocks, and its height is
 * split as their bytes are. The pointer or the arrow keys pick a column to read.
 * @param {{relation: RelationResult}} props
 */
export function HeapMap({ relation }) {
  const { pagesBefore, pagesAfter, heapMap: { blocksPerCell, deadBefore, freeBefore, freeAfter } } = relation;
  const [picked, setPicked] = useState(/** @type {number | null} */ (null));
  const before = useRef(/** @type {HTMLDivElement | null} */ (null));
  const cells = deadBefore.length;
  const usedBefore = freeBefore.map((free) => 100 - free);
  const liveBefore = usedBefore.map((used, cell) => Math.max(0, used - deadBefore[cell]));
  const usedAfter = freeAfter.map((free) => 100 - free);

  /** @param {number} blocks */
  const across = (blocks) => `${(100 * blocks) / pagesBefore}%`;
  /** @param {number[]} heights @param {string} fill */
  const area = (heights, fill) => {
    const steps = heights.map((height, cell) => `V${100 - height}H${(cell + 1) * blocksPerCell}`);
    return h("path", { d: `M0 100${steps.join("")}V100Z`, style: { fill } });
  };
  /** @param {Content[]} areas */
  const drawing = (...areas) => h("svg", { viewBox: `0 0 ${pagesBefore} 100`, preserveAspectRatio: "none" }, ...areas);
  const cursor = () => picked !== null
    && h("span", { class: "cursor", style: { left: across(picked * blocksPerCell), width: across(blocksPerCell) } });

  /** @param {number} cell */
  const pick = (cell) => setPicked(Math.max(0, Math.min(cells - 1, cell)));
  /** @param {PointerEvent} event */
  const onPointerMove = (event) => {
    const { left, width } = /** @type {HTMLElement} */ (before.current).getBoundingClientRect();
    pick(Math.floor((((event.clientX - left) / width) * pagesBefore) / blocksPerCell));
  };
  /** @param {KeyboardEvent} event */
  const onKeyDown = (event) => {
    const target = { ArrowLeft: (picked ?? 0) - 1, ArrowRight: (picked ?? 0) + 1, Home: 0, End: cells - 1 }[event.key];
    if (target === undefined || event.altKey) return;
    event.preventDefault();
    pick(target);
  };

  const label = "Heap before and after. The arrow keys move along it.";
  const events = { onPointerMove, onKeyDown, onFocus: () => pick(picked ?? 0) };
  return h("div", { class: "heap-map", role: "group", "aria-label": label, tabIndex: 0, ...events },
    h("span", null, "Before"),
    h("div", { class: "strip", ref: before }, drawing(area(usedBefore, "var(--dead)"), area(liveBefore, "var(--live)")), cursor()),
    h("span", null, "After"),
    h("div", { class: "strip" }, drawing(area(usedAfter, "var(--live)")), h("span", { class: "cut", style: { left: across(pagesAfter) } }), cursor()),
    h("div", { class: "axis" }, h("span", null, "block 0"), h("span", null, count(pagesBefore - 1))),
    h("div", { class: "axis row" }, legend(SERIES), h("span", { "aria-live": "polite" }, picked !== null && reading(relation, picked))));
}

/** @param {RelationResult} relation @param {number} cell */
function reading({ pagesBefore, pagesAfter, heapMap: { blocksPerCell, deadBefore, freeBefore, freeAfter } }, cell) {
  const first = cell * blocksPerCell;
  const last = Math.min(pagesBefore, first + blocksPerCell) - 1;
  const blocks = first === last ? `Block ${count(first)}` : `Blocks ${count(first)} to ${count(last)}`;
  const outcome = first >= pagesAfter ? "truncated" : `${freeAfter[cell]}% free`;
  return `${blocks}: ${deadBefore[cell]}% dead and ${freeBefore[cell]}% free before, ${outcome} after`;
}
