// Errors and warnings, each with its remedy and a way to its place.

import { h, refill } from "../core/dom.js";
import { backend, game, on, pieceAt } from "../core/game.js";
import { link, pieceLink } from "../core/route.js";
import { t } from "../core/words.js";
import { symbol } from "./symbols.js";

/** @import { Problem } from "../protocol.js" */

const MOST_PIECES = 5;
/** A built-in template, or a sheet of a workbook. */
const NO_TEXT_FILE = /^builtin:|\]$/;

/** The engine puts names between backticks. @param {string} text */
export const withCode = (text) =>
  text.split(/`([^`]+)`/).map((part, index) => (index % 2 ? h("code", "", part) : part));

/** @param {Problem} problem */
function places({ file, line, pieces, field, variable }) {
  const place = line ? `${file}:${line}` : file;
  return h(
    "p",
    "places",
    ...pieces
      .slice(0, MOST_PIECES)
      .map((piece) =>
        h("a", { href: pieceLink(piece, { field }) }, pieceAt(piece)?.name ?? `${piece.component} ${piece.index + 1}`),
      ),
    pieces.length > MOST_PIECES && h("span", "", t("andMore", { n: pieces.length - MOST_PIECES })),
    variable && h("a", { href: link({ screen: "balance", variable }) }, variable),
    file &&
      (backend.isReadOnly || !game.view.hasGame || NO_TEXT_FILE.test(file)
        ? h("span", "", place)
        : h("a", { href: link({ screen: "files", path: file, line }) }, place)),
  );
}

/** @param {HTMLElement} parent @param {Problem[]} problems */
export function showProblems(parent, problems, { withPlaces = true } = {}) {
  parent.classList.add("problems");
  refill(parent, problems, () =>
    problems.map((problem) =>
      h(
        "div",
        problem.isError ? "problem error" : "problem",
        symbol("warning"),
        h(
          "div",
          "",
          h("p", "message", ...withCode(problem.message)),
          problem.remedy && h("p", "remedy", ...withCode(problem.remedy)),
          withPlaces && places(problem),
        ),
      ),
    ),
  );
  return parent;
}

/** All of the game's problems, folded into one line at the foot of the page. That stays when there are none, so that nothing jumps during typing. */
export function problemBar() {
  const summary = h("summary");
  const list = h("div");
  const bar = h("details", { id: "problems" }, summary, list);
  const update = () => {
    const { problems, hasGame, components } = game.view;
    const errors = problems.filter((problem) => problem.isError);
    const warnings = problems.filter((problem) => !problem.isError);
    const counts = [
      errors.length && t("errors", { n: errors.length }),
      warnings.length && t("warnings", { n: warnings.length }),
    ];
    const first = errors[0] ?? warnings[0];
    bar.hidden = !hasGame;
    bar.inert = !first;
    bar.classList.toggle("error", errors.length > 0);
    if (errors.length && !components.length) bar.open = true;
    else if (!first) bar.open = false;
    refill(summary, [counts, first?.message], () =>
      first
        ? [
            symbol("warning"),
            h("strong", "", counts.filter(Boolean).join(" · ")),
            h("span", "message", ...withCode(first.message)),
          ]
        : [symbol("check"), t("noProblems")],
    );
    showProblems(list, [...errors, ...warnings]);
  };
  on("view", update);
  update();
  return bar;
}
