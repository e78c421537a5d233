// One piece, large, beside its fields or the keys of a box.

import { h, refill } from "../core/dom.js";
import { backend, componentOf, game, isAbout, pieceAt } from "../core/game.js";
import { latest } from "../core/latest.js";
import { newImage, showLazily } from "../core/pictures.js";
import { go, keep, lastLink, link, pieceLink, route } from "../core/route.js";
import { onDrop } from "../core/transfer.js";
import { named, t } from "../core/words.js";
import { emptyNote, iconButton, iconLink, segments } from "../parts/controls.js";
import { earlierLabel } from "../parts/gallery.js";
import { addPiece, duplicatePiece, placePicture, removePiece, takesPieces } from "../parts/piece-actions.js";
import { PieceFields } from "../piece/fields.js";
import { Layout } from "../piece/layout.js";
import { Stage } from "../piece/stage.js";

/** @import { Address, Piece } from "../protocol.js" */
/** @import { SideView } from "../piece/stage.js" */

/** @param {Piece["change"] | undefined} change */
function changeNote(change) {
  if (!change) return [];
  const earlier = change.earlier
    .slice(0, 1)
    .map((picture) => h("div", "face earlier", showLazily(newImage(""), picture), h("span", "label", earlierLabel())));
  return [
    ...earlier,
    h(
      "div",
      "",
      h("span", `badge ${change.kind}`, change.label),
      ...change.details.map((line) => h("p", "detail", line)),
    ),
  ];
}

/** @returns {import("../frame.js").Screen} */
export function pieceScreen() {
  const piece = { component: route().component ?? "", index: Number(route().index ?? 0) };
  const stage = new Stage();
  const fields = new PieceFields(piece);
  const isLayout = () => route().mode === "layout" && !backend.isReadOnly;
  const open = (/** @type {Address | null | undefined} */ other, more = {}) =>
    other && go(pieceLink(other, { mode: route().mode, box: route().box, ...more }));

  const draw = latest(async () => {
    const { ok, problems } = await backend.ask("piece", { piece });
    if (game.isLost) return;
    const lastGood = { pictures: pieceAt(piece)?.front ?? [], boxes: [] };
    // A slip in the middle of typing leaves the last picture, and its spots, where they are.
    if (ok?.front.pictures.length) stage.show(ok.front, ok.back);
    else if (!stage.front.side.pictures.length) stage.show(lastGood, null);
    const found = ok ? ok.problems : problems;
    const all = found.length
      ? found
      : game.view.problems.filter((problem) => isAbout(problem, piece) && hasViewCaughtUp);
    stage.element.classList.toggle(
      "error",
      all.some((problem) => problem.isError),
    );
    fields.showProblems(all);
    layout.drawn(all);
    highlight();
  });
  let hasViewCaughtUp = true;
  const layout = new Layout(piece, stage, draw);

  const highlight = () => {
    const field = isLayout() ? undefined : (document.activeElement?.getAttribute("data-field") ?? undefined);
    for (const view of stage.sides) view.highlight(field);
  };
  fields.element.addEventListener("focusin", highlight);
  fields.element.addEventListener("focusout", () => setTimeout(highlight));

  const modes = segments(
    t("mode"),
    [
      ["", t("mode.fields")],
      ["layout", t("mode.layout")],
    ],
    "",
    (mode) => setMode(mode),
  );
  const setMode = (/** @type {string} */ mode) => {
    keep({ mode });
    modes.show(mode);
    fields.element.hidden = isLayout();
    layout.element.hidden = !isLayout();
    stage.element.classList.toggle("layout", isLayout());
    layout.turn(isLayout());
  };

  /** @param {SideView} view @param {MouseEvent} event */
  const contentAt = (view, event) => view.boxesAt(event).filter((index) => view.side.boxes[index].content !== "boxes");
  for (const view of stage.sides) {
    view.area.addEventListener("click", (event) => {
      if (isLayout()) return;
      const under = contentAt(view, event);
      const field = under.flatMap((index) => view.side.boxes[index].fields)[0];
      if (field) fields.focus(field);
      else if (under.length && !backend.isReadOnly) {
        // The template itself says that.
        setMode("layout");
        layout.select(view, under[0]);
      }
    });
    if (backend.isReadOnly) continue;
    onDrop(view.area, (file, event) => {
      const art = contentAt(view, event)
        .map((index) => view.side.boxes[index])
        .find((box) => box.content === "art" && box.fields.length);
      placePicture(piece, file, art?.fields[0] ?? (view.isBack ? "back.icon" : undefined));
    });
  }

  const siblings = () =>
    (componentOf(piece.component)?.pieces ?? []).flatMap(({ index }) => (index === null ? [] : [index]));
  const neighbour = (/** @type {number} */ step) => {
    const index = siblings()[siblings().indexOf(piece.index) + step];
    return index === undefined ? null : { ...piece, index };
  };
  const previous = Object.assign(
    iconButton("left", t("previous"), () => open(neighbour(-1))),
    { id: "previous" },
  );
  const next = Object.assign(
    iconButton("right", t("next"), () => open(neighbour(1))),
    { id: "next" },
  );
  /** What is typed meanwhile is not meant for this piece. @param {Promise<Address | null | undefined>} added */
  const openNew = async (added, more = {}) => {
    panel.inert = true;
    const other = await added.finally(() => (panel.inert = false));
    if (element.isConnected) open(other, more);
  };
  const remove = async () => {
    if (!(await removePiece(piece, fields.fields.form)) || !element.isConnected) return;
    const index = Math.min(piece.index, siblings().at(-1) ?? -1);
    go(index < 0 ? link({ screen: "kit" }) : pieceLink({ ...piece, index }));
  };
  const actions = h(
    "div",
    { className: "actions", hidden: !takesPieces(piece.component) },
    iconButton("plus", t("addPiece"), () => openNew(addPiece(piece.component), { field: "name" })),
    iconButton("copy", t("duplicate"), () => openNew(duplicatePiece(piece, fields.fields.form))),
    iconButton("remove", t("remove"), remove),
  );

  const [name, where, position, change] = [
    h("h2"),
    h("span", "muted"),
    h("span", "muted position"),
    h("div", "change-note"),
  ];
  const panel = h("aside", "panel", !backend.isReadOnly && modes, fields.element, layout.element, change);
  const missing = emptyNote(t("noSuchPiece"));
  const toolbar = h(
    "div",
    "toolbar",
    iconLink("kit", t("backToKit"), lastLink("kit")),
    h("div", "titles", name, where),
    actions,
    h("div", "pager", previous, position, next),
  );
  const element = h("div", "screen piece", h("div", "work", toolbar, stage.element, missing), panel);
  setMode(isLayout() ? "layout" : "");

  /** As the screen last showed it. @type {{ name: string, among: number } | undefined} */
  let seen;
  /** Pieces are known by their place, which changes when another is put in or taken out before them. */
  const movedTo = () => {
    if (!seen || seen.among === siblings().length || pieceAt(piece)?.name === seen.name) return null;
    const same =
      componentOf(piece.component)?.pieces.filter(({ name, index }) => name === seen?.name && index !== null) ?? [];
    return same.length === 1 ? same[0].index : null;
  };

  const update = latest(async () => {
    const index = movedTo();
    if (index !== null && element.isConnected)
      return location.replace(link({ ...route(), index, field: document.activeElement?.getAttribute("data-field") }));
    const shown = pieceAt(piece);
    seen = shown && { name: shown.name, among: siblings().length };
    name.textContent = shown?.name ?? "";
    const { title, kind = "" } = componentOf(piece.component) ?? {};
    where.textContent = title === shown?.name ? named("kind", kind) : title || piece.component;
    position.textContent = shown ? `${siblings().indexOf(piece.index) + 1} / ${siblings().length}` : "";
    previous.disabled = !neighbour(-1);
    next.disabled = !neighbour(1);
    missing.hidden = Boolean(shown);
    stage.element.hidden = panel.hidden = !shown;
    refill(change, shown?.change, () => changeNote(shown?.change));
    hasViewCaughtUp = true;
    await draw();
    await Promise.all([
      fields.load(stage.sides.flatMap((view) => view.side.boxes.filter((box) => box.content !== "boxes"))),
      layout.load(),
    ]);
    for (const action of actions.querySelectorAll("button")) action.disabled = fields.row?.readOnly !== null;
    const { field } = route();
    if (!field || !element.isConnected) return;
    keep({ field: null });
    if (fields.fields.all.has(field)) fields.focus(field);
  });

  return {
    element,
    update,
    written() {
      hasViewCaughtUp = false;
      draw();
    },
    key(event) {
      const step = { PageUp: -1, PageDown: 1 }[event.key];
      if (step) open(neighbour(step), { field: document.activeElement?.getAttribute("data-field") });
      else if (event.key !== "Escape") return stage.zoom.key(event);
      else if (panel.contains(document.activeElement)) element.parentElement?.focus();
      else if (!layout.deselect()) go(lastLink("kit"));
      return true;
    },
  };
}
