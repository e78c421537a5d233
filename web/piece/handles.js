// The frame round the selected box, by which it is dragged and resized.

import { h, setVariables } from "../core/dom.js";
import { t } from "../core/words.js";
import { AXES, GRID, drag, noShift, shifted } from "./geometry.js";
import { place } from "./stage.js";

/** @import { Edge, Shift } from "./geometry.js" */
/** @import { SideView } from "./stage.js" */

/** @type {Edge[]} */
const ALL = ["left", "top", "right", "bottom"];
/** @type {Edge[][]} */
const GRIPS = [
  ["left"],
  ["top"],
  ["right"],
  ["bottom"],
  ["left", "top"],
  ["right", "top"],
  ["left", "bottom"],
  ["right", "bottom"],
];
/** In px. */
const SNAP_WITHIN = 6;
const DRAG_BEYOND = 4;

export class Handles {
  #label = h("span", "tag");
  #guides = { x: h("div", "guide across"), y: h("div", "guide down") };
  element = h("div", { id: "selection", tabIndex: 0, role: "group", ariaLabel: t("selectionHint") }, this.#label);
  /** @type {{ view: SideView, index: number } | null} */
  #selected = null;
  #isDragging = false;

  /** @param {() => number} scale in px a mm @param {(shift: Shift, isByKey: boolean) => void} onShift */
  constructor(scale, onShift) {
    this.scale = scale;
    this.onShift = onShift;
    this.element.append(
      ...GRIPS.map((edges) => h("div", { className: `grip ${edges.join(" ")}`, data: { edges: edges.join(" ") } })),
    );
    this.element.addEventListener("keydown", (event) => this.#nudge(event));
  }

  /** @param {{ view: SideView, index: number } | null} selected */
  show(selected) {
    this.#selected = selected;
    if (!selected) return this.element.remove();
    if (this.#isDragging) return;
    const box = selected.view.side.boxes[selected.index];
    const page = selected.view.pages[box.page].element;
    if (this.element.parentElement !== page) page.append(this.element);
    this.element.classList.toggle("fixed", box.parent === null);
    this.#label.textContent = box.name;
    place(this.element, box);
  }

  /**
   * Follows the pointer that has just gone down, until it is lifted.
   * @param {PointerEvent} down
   * @param {() => void} onClick called if it has not moved by then
   */
  follow(down, onClick) {
    if (!this.#selected) return;
    const { view, index } = this.#selected;
    const { boxes } = view.side;
    const grip = down.target instanceof HTMLElement ? down.target.dataset.edges : undefined;
    const edges = ALL.filter((edge) => grip?.includes(edge) ?? true);
    const following = new AbortController();
    const { signal } = following;
    let shift = noShift();
    const move = (/** @type {PointerEvent} */ { clientX, clientY, altKey, pointerId }) => {
      const [x, y] = [clientX - down.clientX, clientY - down.clientY];
      if (
        pointerId !== down.pointerId ||
        boxes[index].parent === null ||
        (!this.#isDragging && Math.hypot(x, y) < DRAG_BEYOND)
      )
        return;
      this.#isDragging = true;
      const scale = this.scale();
      const dragged = drag(boxes, index, edges, { x: x / scale, y: y / scale }, altKey ? 0 : SNAP_WITHIN / scale);
      shift = dragged.shift;
      const box = shifted(boxes[index], shift);
      place(this.element, box);
      this.#label.textContent = grip
        ? `${box.width.toFixed(1)} × ${box.height.toFixed(1)} mm`
        : `${box.x.toFixed(1)}, ${box.y.toFixed(1)} mm`;
      for (const { at } of AXES) this.#showGuide(at, dragged.guides[at]);
    };
    const end = (/** @type {boolean} */ isMeant) => {
      following.abort();
      const wasDragging = this.#isDragging;
      this.#isDragging = false;
      for (const guide of Object.values(this.#guides)) guide.remove();
      if (isMeant && Object.values(shift).some(Boolean)) return this.onShift(shift, false);
      this.show(this.#selected);
      if (isMeant && !wasDragging && !grip) onClick();
    };
    addEventListener("pointermove", move, { signal });
    addEventListener("pointerup", () => end(true), { signal });
    addEventListener("pointercancel", () => end(false), { signal });
    addEventListener("keydown", (event) => event.key === "Escape" && (event.preventDefault(), end(false)), {
      signal,
      capture: true,
    });
  }

  /** @param {"x" | "y"} axis @param {number | undefined} at */
  #showGuide(axis, at) {
    const guide = this.#guides[axis];
    if (at === undefined) return guide.remove();
    setVariables(guide, { at });
    this.element.after(guide);
  }

  /** @param {KeyboardEvent} event */
  #nudge(event) {
    const [axis, sign] =
      { ArrowLeft: [0, -1], ArrowRight: [0, 1], ArrowUp: [1, -1], ArrowDown: [1, 1] }[event.key] ?? [];
    if (!sign || this.element.classList.contains("fixed")) return;
    event.preventDefault();
    const distance = sign * GRID * (event.shiftKey ? 10 : 1);
    const { start, end } = AXES[axis];
    this.onShift({ ...noShift(), [start]: event.altKey ? 0 : distance, [end]: distance }, true);
  }
}
