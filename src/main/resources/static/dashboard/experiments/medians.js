/** @import { Cell, Run } from "../api/types.js" */

/** The median of one measure over a cell's runs. @param {Cell} cell @param {(run: Run) => number} measure */
export function medianOf({ runs }, measure) {
  const values = runs.map(measure).sort((a, b) => a - b);
  const middle = (values.length - 1) / 2;
  return (values[Math.floor(middle)] + values[Math.ceil(middle)]) / 2;
}
