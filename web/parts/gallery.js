// Pieces as tiles, under their components. A changed piece shows its old look beside the new.

import { arrange, h, kept, refill, setVariables } from "../core/dom.js";
import { backend, game } from "../core/game.js";
import { newImage, showLazily } from "../core/pictures.js";
import { pieceLink } from "../core/route.js";
import { onDrop } from "../core/transfer.js";
import { named, t } from "../core/words.js";
import { placePicture } from "./piece-actions.js";
import { moveByArrows } from "./roving.js";
import { symbol } from "./symbols.js";
import { quoted } from "./toast.js";

/** @import { Component, Picture, Piece } from "../protocol.js" */

/** In px: between a piece's pictures, between tiles, and the width of a poker card. */
const GAP = 8;
const BETWEEN = 18;
const CARD = 170;

/** In px: to scale, but a token stays legible and a board stays on the screen. @param {Picture} picture */
const shownWidth = ({ width, height }) =>
  Math.round(width * Math.min(Math.max(2.7, 84 / Math.max(width, height)), 440 / width, 360 / height));

/** What the old look of a changed piece is called. */
export const earlierLabel = () => t(`earlier.${game.view.baseline.kind}`, { name: game.view.baseline.name });

export function changesLabel() {
  const { changes, baseline } = game.view;
  return t(changes ? "changesSince" : "noChangesSince", {
    n: changes,
    when: t(`since.${baseline.kind}`, { name: baseline.name }),
  });
}

class Tile {
  #faces = h("div", "faces");
  #caption = h("div", "caption");
  /** @type {Map<string, { face: HTMLElement, image: HTMLImageElement, label: HTMLElement }>} */
  #slots = new Map();
  #shown = "";
  element = h("a", "tile", this.#faces, this.#caption);

  /** @param {string} component @param {number | null} index */
  constructor(component, index) {
    if (index === null) return;
    this.element.href = pieceLink({ component, index });
    if (!backend.isReadOnly) onDrop(this.element, (file) => placePicture({ component, index }, file));
  }

  /** @param {Piece} piece @param {boolean} withBack @param {string | undefined} error */
  show({ name, count, front, back, change, hasError, index }, withBack, error) {
    const contents = JSON.stringify([
      name,
      count,
      front,
      withBack && back,
      change,
      hasError,
      error,
      change && game.view.baseline,
    ]);
    if (contents === this.#shown) return this.element;
    this.#shown = contents;
    const earlier = (change?.earlier ?? []).filter((old) => !front.some((picture) => picture.key === old.key));
    const faces = [
      ...earlier.map((picture, page) => ({ slot: `earlier ${page}`, picture, text: earlierLabel() })),
      ...front.map((picture, page) => ({ slot: `now ${page}`, picture, text: earlier.length ? t("now") : "" })),
      ...(withBack && back ? [{ slot: "back", picture: back, text: earlier.length ? t("back") : "" }] : []),
    ];
    const elements = faces.map(({ slot, picture, text }) => {
      const { face, image, label } = kept(this.#slots, slot, () => {
        const [image, label] = [newImage(""), h("span", "label")];
        return { face: h("div", `face ${slot.split(" ")[0]}`, image, label), image, label };
      });
      setVariables(face, { shown: shownWidth(picture) });
      label.textContent = text;
      showLazily(image, picture);
      return face;
    });
    arrange(
      this.#faces,
      elements.length ? elements : [h("div", "face missing", symbol(hasError ? "warning" : "minus"))],
    );
    setVariables(this.element, {
      shown:
        faces.reduce((sum, { picture }) => sum + shownWidth(picture) + GAP, -GAP * Math.sign(faces.length)) || CARD,
      tall: Math.max(0, ...faces.map(({ picture }) => (shownWidth(picture) * picture.height) / picture.width)),
    });
    this.element.classList.toggle("error", hasError);
    this.element.classList.toggle("marked", hasError || change !== null);
    this.element.classList.toggle("unprinted", count === 0 && index !== null);
    refill(this.#caption, [name, count, change, hasError, error], () => [
      h("p", "name", h("strong", "", name), index !== null && h("span", "count", `×${count}`)),
      hasError && h("p", "fault", h("span", "badge error", t("error")), quoted(error ?? "")),
      change && h("p", { title: change.details.join("\n") }, h("span", `badge ${change.kind}`, change.label)),
    ]);
    return this.element;
  }
}

export class Gallery {
  element = h("div", "gallery");
  /** @type {Map<string, { element: HTMLElement, heading: HTMLElement, row: HTMLElement, tiles: Map<string, Tile> }>} */
  #sections = new Map();
  #size = 1;
  #width = 0;

  /** @param {(component: Component) => HTMLElement[]} toolsOf */
  constructor(toolsOf = () => []) {
    this.toolsOf = toolsOf;
    moveByArrows(this.element, "a.tile[href]");
    new ResizeObserver(([{ contentRect }]) => {
      this.#width = contentRect.width;
      this.resize(this.#size);
    }).observe(this.element);
  }

  /** Takes the nearest size at which poker cards fill a row. @param {number} size */
  resize(size) {
    this.#size = size;
    const columns = Math.max(1, Math.round(this.#width / (CARD * size + BETWEEN)));
    setVariables(this.element, { size: this.#width ? Math.floor(this.#width / columns - BETWEEN) / CARD : size });
  }

  /**
   * @param {((component: Component, piece: Piece) => boolean) | null} filter
   * @returns {number} how many components are shown
   */
  show(filter, withBacks = false) {
    const errors = new Map(
      game.view.problems
        .filter(({ isError }) => isError)
        .flatMap(({ pieces, message }) => pieces.map(({ component, index }) => [`${index} ${component}`, message])),
    );
    const sections = game.view.components.flatMap((component) => {
      const { id, title, kind, total } = component;
      const pieces = component.pieces.filter((piece) => filter?.(component, piece) ?? true);
      if (filter && !pieces.length) return [];
      const section = kept(this.#sections, id, () => {
        const [heading, row] = [h("header"), h("div", "tiles")];
        return { element: h("section", { data: { component: id } }, heading, row), heading, row, tiles: new Map() };
      });
      refill(section.heading, [title, kind, total], () => [
        h("h2", "", title || id),
        h("span", "muted", `${named("kind", kind)} · ${t("copies", { n: total })}`),
        h("div", "actions", ...this.toolsOf(component)),
      ]);
      const tiles = pieces.map((piece, place) => {
        const tile = kept(section.tiles, String(piece.index ?? `removed ${place}`), () => new Tile(id, piece.index));
        return tile.show(piece, withBacks, errors.get(`${piece.index} ${id}`));
      });
      arrange(section.row, tiles);
      return [section.element];
    });
    arrange(this.element, sections);
    return sections.length;
  }

  /** @param {string} id */
  scrollTo(id) {
    const section = this.#sections.get(id);
    section?.element.scrollIntoView();
    section?.row.querySelector("a")?.focus({ preventScroll: true });
  }
}
