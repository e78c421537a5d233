import { h } from "../core/dom.js";
import { t } from "../core/words.js";
import { button } from "./controls.js";
import { openDialog } from "./dialog.js";
import { withCode } from "./problems.js";

/**
 * Whether to overwrite what has changed outside.
 * @param {{ message: string, theirs: string | null }} conflict
 * @param {string | null} mine
 */
export async function askAboutConflict({ message, theirs }, mine) {
  const version = (/** @type {string} */ label, /** @type {string | null} */ text) =>
    text !== null && h("div", "", h("h3", "", label), h("pre", "", text));
  // The focus goes to the text, so that keys still being typed press no button.
  const question = h("p", { tabIndex: -1, autofocus: true, className: "message" }, ...withCode(message));
  const dialog = openDialog(
    t("conflict"),
    [question, h("div", "versions", version(t("theirs"), theirs), version(t("mine"), mine))],
    {
      className: "wide conflict",
      actions: [
        button(t("keepTheirs"), () => dialog.close(), { className: "primary" }),
        button(t("keepMine"), () => dialog.close("mine")),
      ],
    },
  );
  await dialog.closed;
  return dialog.returnValue === "mine";
}
