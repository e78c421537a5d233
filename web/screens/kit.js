// Every piece of the game.

import { h, refill } from "../core/dom.js";
import { backend, game, labelOf } from "../core/game.js";
import { go, keep, keepScroll, link, pieceLink, route } from "../core/route.js";
import { pieceMatcher } from "../core/search.js";
import { t } from "../core/words.js";
import { button, emptyNote, iconButton, iconLink, searchBox, toggle } from "../parts/controls.js";
import { Gallery, changesLabel } from "../parts/gallery.js";
import { addPiece, takesPieces } from "../parts/piece-actions.js";
import { addComponent, editComponent } from "../parts/settings.js";

/** @import { Component } from "../protocol.js" */

/** @param {Component} component */
function toolsOf({ id }) {
  const add = async () => {
    const piece = await addPiece(id);
    if (piece) go(pieceLink(piece, { field: "name" }));
  };
  return [
    ...(takesPieces(id) ? [button(t("addPiece"), add, { icon: "plus", className: "quiet" })] : []),
    iconLink("table", t("openTable"), link({ screen: "table", component: id })),
    ...(backend.isReadOnly ? [] : [iconButton("settings", t("settings"), () => editComponent(id))]),
  ];
}

/** @returns {import("../frame.js").Screen} */
export function kitScreen() {
  const gallery = new Gallery(toolsOf);
  const index = h("nav", { className: "list", ariaLabel: t("components") });
  const changes = h("p", { className: "muted status", role: "status" });
  const nothing = h("div");
  const scroller = h("div", "scroller", gallery.element, nothing);
  const restoreScroll = keepScroll(scroller);

  const update = () => {
    const { q = "", changed, backs, size = 1 } = route();
    const { components } = game.view;
    const matches = pieceMatcher(q);
    const isFiltered = Boolean(q.trim() || changed);
    const shown = gallery.show(
      isFiltered ? (component, piece) => matches(component, piece) && (!changed || piece.change !== null) : null,
      Boolean(backs),
    );
    gallery.resize(Number(size));
    changes.textContent = changesLabel();
    refill(nothing, [shown, isFiltered], () => [!shown && emptyNote(t(isFiltered ? "noMatch" : "noPieces"))]);
    const entries = components.map(({ id, title, total, pieces }) => ({
      id,
      title,
      total,
      mark: pieces.some((piece) => piece.hasError) ? "error" : pieces.some((piece) => piece.change) ? "changed" : "",
    }));
    refill(index, entries, () =>
      entries.map(({ id, title, total, mark }) =>
        h(
          "button",
          { onclick: () => gallery.scrollTo(id) },
          h("span", "", labelOf({ id, title })),
          mark && h("i", { className: `dot ${mark}`, title: t(mark === "error" ? "error" : "changed") }),
          h("small", "", String(total)),
        ),
      ),
    );
    restoreScroll();
  };
  const set = (/** @type {import("../core/route.js").Place} */ details) => {
    keep(details);
    update();
  };
  const add = async () => {
    const id = await addComponent();
    if (id !== null) gallery.scrollTo(id);
  };
  const size = h("input", {
    type: "range",
    min: "0.6",
    max: "2.4",
    step: "0.2",
    value: route().size ?? "1",
    ariaLabel: t("pictureSize"),
    title: t("pictureSize"),
    oninput: () => set({ size: size.value }),
  });
  const toolbar = h(
    "div",
    "toolbar",
    searchBox(t("searchKit"), update),
    toggle(t("changedOnly"), Boolean(route().changed), (isOn) => set({ changed: isOn ? 1 : null })),
    toggle(t("showBacks"), Boolean(route().backs), (isOn) => set({ backs: isOn ? 1 : null })),
    changes,
    size,
  );
  const sidebar = h(
    "aside",
    "sidebar",
    h("h3", "", t("components")),
    index,
    !backend.isReadOnly && button(t("addComponent"), add, { icon: "plus", className: "quiet" }),
  );
  return { element: h("div", "screen", sidebar, h("div", "work", toolbar, scroller)), update };
}
