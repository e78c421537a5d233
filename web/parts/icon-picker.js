import { fill, h, isForInputMethod, onText } from "../core/dom.js";
import { backend } from "../core/game.js";
import { latest } from "../core/latest.js";
import { newImage, showLazily } from "../core/pictures.js";
import { t } from "../core/words.js";
import { emptyNote } from "./controls.js";
import { openDialog } from "./dialog.js";
import { showProblems } from "./problems.js";
import { moveByArrows } from "./roving.js";
import { symbol } from "./symbols.js";

/** Gives what to write in a field, or "" if the user picks nothing. */
export async function pickIcon() {
  const input = h("input", { type: "search", placeholder: t("searchIcons"), ariaLabel: t("searchIcons") });
  const results = h("div", "icons");
  const search = latest(async () => {
    const words = input.value.trim();
    if (!words) return fill(results, emptyNote(t("iconsEmpty"), t("iconsHint")));
    const { ok, problems } = await backend.ask("icons", { words });
    if (!ok) return fill(results, showProblems(h("div"), problems));
    const buttons = ok.map(({ name, label, picture }) =>
      h(
        "button",
        { title: name, onclick: () => dialog.close(name) },
        h("span", "chip", showLazily(newImage(""), picture)),
        h("span", "", label),
      ),
    );
    fill(results, ...buttons, !ok.length && emptyNote(t("noIcons"), t("iconsHint")));
  });
  onText(input, search);
  input.onkeydown = (event) => {
    if (isForInputMethod(event) || !["ArrowDown", "Enter"].includes(event.key)) return;
    event.preventDefault();
    results.querySelector("button")?.focus();
  };
  moveByArrows(results, "button");
  const dialog = openDialog(t("pickIcon"), [h("div", "search", symbol("search"), input), results], {
    className: "wide",
  });
  search();
  await dialog.closed;
  return dialog.returnValue;
}
