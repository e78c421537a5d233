import { h, newId } from "../core/dom.js";
import { t } from "../core/words.js";
import { button, iconButton } from "./controls.js";

/** @import { Child } from "../core/dom.js" */

/**
 * Opens a modal dialog, which is gone once closed.
 * @param {string} title
 * @param {Child[]} contents
 * @param {{ actions?: Child[], className?: string }} options
 */
export function openDialog(title, contents, { actions, className = "" } = {}) {
  const heading = h("h2", { id: newId() }, title);
  const dialog = h(
    "dialog",
    className,
    heading,
    h("div", "contents", ...contents),
    actions && h("footer", "", ...actions),
  );
  dialog.append(iconButton("close", t("close"), () => dialog.close()));
  dialog.setAttribute("aria-labelledby", heading.id);
  const closed = new Promise((resolve) => dialog.addEventListener("close", () => resolve(dialog.remove())));
  document.body.append(dialog);
  dialog.showModal();
  return Object.assign(dialog, { closed });
}

/**
 * A dialog that stays open until it is cancelled, or `accept` succeeds.
 * @param {string} title
 * @param {Child[]} contents
 * @param {string} label
 * @param {() => boolean | Promise<boolean>} accept
 */
export async function confirm(title, contents, label, accept = () => true) {
  const yes = button(label, async () => (await accept()) && dialog.close("yes"), { className: "primary" });
  const form = h("form", "stack", ...contents, h("button", { hidden: true }));
  form.onsubmit = (event) => {
    event.preventDefault();
    yes.click();
  };
  const dialog = openDialog(title, [form], { actions: [button(t("cancel"), () => dialog.close()), yes] });
  await dialog.closed;
  return dialog.returnValue === "yes";
}
