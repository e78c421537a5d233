// Where a dragged box snaps to, and which of its keys say that it is there. Lengths are in mm.

/** @import { Box, Cell } from "../protocol.js" */
/** How far each edge moves, right and down. @typedef {{ left: number, top: number, right: number, bottom: number }} Shift */
/** @typedef {keyof Shift} Edge */

export const GRID = 0.5;
const SMALLEST = 1;
export const AXES = /** @type {const} */ ([
  { at: "x", size: "width", start: "left", end: "right" },
  { at: "y", size: "height", start: "top", end: "bottom" },
]);

/** @returns {Shift} */
export const noShift = () => ({ left: 0, top: 0, right: 0, bottom: 0 });

/** @param {Box} box @param {Shift} shift @returns {Box} */
export const shifted = (box, { left, top, right, bottom }) => ({
  ...box,
  x: box.x + left,
  y: box.y + top,
  width: box.width + right - left,
  height: box.height + bottom - top,
});

/** @param {Box[]} boxes @param {number | null} index @param {number} outer @returns {boolean} */
const isWithin = (boxes, index, outer) =>
  index !== null && (index === outer || isWithin(boxes, boxes[index].parent, outer));

/**
 * Moves some edges of a box, to the nearest edge or middle of another box if one is within reach, and else by whole steps.
 * @param {Box[]} boxes
 * @param {number} index
 * @param {Edge[]} edges
 * @param {{ x: number, y: number }} pull
 * @param {number} reach 0 for no snapping
 */
export function drag(boxes, index, edges, pull, reach) {
  const box = boxes[index];
  const others = boxes.filter(({ page }, other) => page === box.page && !isWithin(boxes, other, index));
  const shift = noShift();
  /** @type {{ x?: number, y?: number }} */
  const guides = {};
  for (const { at, size, start, end } of AXES) {
    const moving = [start, end].filter((edge) => edges.includes(edge));
    const shares = moving.length === 2 ? [0, 0.5, 1] : moving.map((edge) => (edge === start ? 0 : 1));
    const lines = others.flatMap((other) => [0, 0.5, 1].map((share) => other[at] + share * other[size]));
    let distance = reach ? Math.round(pull[at] / GRID) * GRID : pull[at];
    let nearest = reach;
    for (const share of shares) {
      for (const line of lines) {
        const needed = line - box[at] - share * box[size];
        if (Math.abs(needed - pull[at]) >= nearest) continue;
        nearest = Math.abs(needed - pull[at]);
        distance = needed;
        guides[at] = line;
      }
    }
    const spare = Math.max(0, box[size] - SMALLEST);
    if (moving.length === 1) distance = moving[0] === start ? Math.min(distance, spare) : Math.max(distance, -spare);
    for (const edge of moving) shift[edge] = Math.round(distance * 100) / 100;
  }
  return { shift, guides };
}

/**
 * A box whose middle is dragged out of its parent goes onto the face: else it would be clipped, or painted over by its parent's neighbours.
 * @param {Box[]} boxes
 * @param {number} index
 * @param {Record<string, Cell>} cells its keys
 * @param {Shift} shift
 */
export function moveKeys(boxes, index, cells, shift) {
  const [face, box] = [boxes[0], boxes[index]];
  const parent = boxes[box.parent ?? 0];
  const isInParent = (/** @type {Box} */ inner) =>
    AXES.every(
      ({ at, size }) => Math.abs(inner[at] + inner[size] / 2 - parent[at] - parent[size] / 2) <= parent[size] / 2,
    );
  const leaves =
    parent !== face &&
    box.template === face.template &&
    !isResized(shift) &&
    isInParent(box) &&
    !isInParent(shifted(box, shift));
  return leaves
    ? { parent: face.name, ...keysFor({ ...box, isAbsolute: false }, face, cells, shift) }
    : keysFor(box, parent, cells, shift);
}

/**
 * The fewest keys that move a box's edges. It keeps hanging from the edges of its parent that it hangs from.
 * @param {Box} box
 * @param {Box} parent
 * @param {Record<string, Cell>} cells its keys
 * @param {Shift} shift
 */
export function keysFor(box, parent, cells, shift) {
  const valueOf = (/** @type {string} */ key) => cells[key]?.value ?? cells[key]?.text ?? "";
  const isSet = (/** @type {string} */ key) => !["", "auto", "none"].includes(valueOf(key));
  const written = (/** @type {string} */ key) =>
    /^-?[\d.]+(mm)?$/.test(valueOf(key)) ? parseFloat(valueOf(key)) : null;
  /** @type {Record<string, string>} */
  const keys = {};
  const set = (/** @type {string} */ key, /** @type {number} */ length) =>
    (keys[key] = String(Math.round(length * 100) / 100));
  const staysInFlow = !box.isAbsolute && !shift.left && !shift.top;
  // What is measured includes the margin, so a box that has one is placed afresh, without it.
  const isPlacedAfresh = !staysInFlow && (!box.isAbsolute || (isSet("margin") && written("margin") !== 0));
  for (const { at, size, start, end } of AXES) {
    const fromStart = box[at] - parent[at] - parent.border;
    const fromEnd = parent[size] - 2 * parent.border - fromStart - box[size];
    const growth = shift[end] - shift[start];
    const length = Math.max(SMALLEST, box[size] + growth);
    if (isPlacedAfresh) {
      set(start, fromStart + shift[start]);
      set(size, length);
      if (isSet(end)) keys[end] = "auto";
      continue;
    }
    const isStretched = box.isAbsolute && isSet(start) && isSet(end) && !isSet(size);
    if (!isStretched && (growth || (isSet("aspect") && isResized(shift)))) set(size, length);
    if (staysInFlow) continue;
    if (shift[start] && (isSet(start) || !isSet(end))) set(start, (written(start) ?? fromStart) + shift[start]);
    if (shift[end] && isSet(end)) set(end, (written(end) ?? fromEnd) - shift[end]);
  }
  if (isPlacedAfresh && isSet("margin")) keys.margin = "0";
  if (staysInFlow && isSet("grow")) keys.grow = "0";
  if (isSet("aspect") && isResized(shift)) keys.aspect = "auto";
  return keys;
}

/** @param {Shift} shift */
const isResized = ({ left, top, right, bottom }) => left !== right || top !== bottom;
