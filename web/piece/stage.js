// A piece's sides, large and zoomable, with a spot over each box.

import { arrange, h, refill, setVariables } from "../core/dom.js";
import { newImage, showLazily, showNow } from "../core/pictures.js";
import { t } from "../core/words.js";
import { Zoom } from "../parts/zoom.js";

/** @import { Box, Side } from "../protocol.js" */

/** Around each side, for its crop marks and caption, in px. */
const ROOM = { across: 72, down: 104 };

/** @param {HTMLElement} element @param {Pick<Box, "x" | "y" | "width" | "height" | "rotate">} box */
export function place(element, { x, y, width, height, rotate }) {
  setVariables(element, { x, y, width, height, rotate });
  return element;
}

export class SideView {
  /** @type {Side} */
  side = { pictures: [], boxes: [] };
  /** A sheet that runs on has several. @type {{ element: HTMLElement, image: HTMLImageElement, spots: HTMLElement }[]} */
  pages = [];
  /** Holds the pages. */
  area = h("div", "pages");

  /** @param {boolean} isBack */
  constructor(isBack) {
    this.isBack = isBack;
    this.name = /** @type {"back" | "front"} */ (isBack ? "back" : "front");
    this.element = h(
      "figure",
      { className: "side", data: { side: this.name } },
      this.area,
      h("figcaption", "", t(this.name)),
    );
  }

  /** @param {Side} side */
  show(side) {
    this.side = side;
    // The smallest lie on top, so that each can be reached. Among equals, that is the innermost.
    const bySize = [...side.boxes.entries()].sort(([, a], [, b]) => b.width * b.height - a.width * a.height);
    const elements = side.pictures.map((picture, number) => {
      const { element, image, spots } = (this.pages[number] ??= this.#newPage(number));
      (number ? showLazily : showNow)(image, picture);
      setVariables(element, { width: picture.width, height: picture.height });
      const boxes = bySize.filter(([, box]) => box.page === number);
      refill(spots, boxes, () =>
        boxes.map(([index, box]) =>
          place(
            h("div", {
              className: `spot ${box.content}`,
              data: { index: String(index), box: box.name, shows: (box.content !== "boxes" && box.fields[0]) || "" },
            }),
            box,
          ),
        ),
      );
      return element;
    });
    arrange(this.area, elements);
  }

  /** @param {number} number */
  #newPage(number) {
    const image = number
      ? newImage(t("page", { n: number + 1 }))
      : Object.assign(newImage(t(this.name)), { id: `${this.name}-picture` });
    const spots = h("div", "spots");
    return { element: h("div", "page", image, spots), image, spots };
  }

  /** The boxes under the pointer, topmost first. @param {MouseEvent} event */
  boxesAt({ clientX, clientY }) {
    const spots = document
      .elementsFromPoint(clientX, clientY)
      .filter((element) => element.matches(".spot") && this.area.contains(element));
    return spots.map((spot) => Number(spot.getAttribute("data-index")));
  }

  /** Outlines what shows a field. @param {string | undefined} field */
  highlight(field) {
    for (const spot of this.area.querySelectorAll(".spot"))
      spot.classList.toggle("current", Boolean(field) && spot.getAttribute("data-shows") === field);
  }
}

export class Stage {
  front = new SideView(false);
  back = new SideView(true);
  sides = [this.front, this.back];
  #row = h("div", "sides");
  #viewport = h("div", "viewport", this.#row);
  zoom = new Zoom(this.#viewport, (width, height) => this.#fit(width, height));
  element = h("div", "stage", h("span", "badge error stale", t("hasError")), this.#viewport, this.zoom.element);
  #sizes = "";

  /** @param {Side} front @param {Side | null} back */
  show(front, back) {
    /** @type {[SideView, Side | null][]} */
    const sides = [
      [this.front, front],
      [this.back, back],
    ];
    const shown = sides.flatMap(([view, side]) => (side?.pictures.length ? [(view.show(side), view.element)] : []));
    arrange(this.#row, shown);
    const sizes = JSON.stringify(sides.map(([, side]) => [side?.pictures[0]?.width, side?.pictures[0]?.height]));
    if (sizes !== this.#sizes) this.zoom.apply();
    this.#sizes = sizes;
  }

  /** Puts the sides beside or above each other, whichever shows them larger. @param {number} width @param {number} height */
  #fit(width, height) {
    const picture = this.front.side.pictures[0];
    if (!picture) return 1;
    const count = Math.max(1, this.#row.children.length);
    const scale = (/** @type {number} */ columns, /** @type {number} */ rows) =>
      Math.min((width / columns - ROOM.across) / picture.width, (height / rows - ROOM.down) / picture.height);
    this.#row.classList.toggle("stacked", scale(1, count) > scale(count, 1));
    return Math.max(scale(1, count), scale(count, 1));
  }
}
