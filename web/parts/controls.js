// Buttons, switches and the like.

import { h, newId, onText } from "../core/dom.js";
import { keep, route } from "../core/route.js";
import { symbol } from "./symbols.js";
import { reportError } from "./toast.js";

/** @import { SymbolName } from "./symbols.js" */
/** A value, and what it is called. @typedef {[string, string]} Choice */

/**
 * While an action is under way, its button shows that and takes no second click.
 * @param {string} label
 * @param {() => unknown} action
 * @param {{ icon?: SymbolName, className?: string }} options
 */
export function button(label, action, { icon, className = "" } = {}) {
  const node = h(
    "button",
    { type: "button", className: `button ${className}` },
    icon && symbol(icon),
    label && h("span", "", label),
  );
  node.onclick = async () => {
    if (node.ariaBusy) return;
    try {
      const work = action();
      if (work instanceof Promise) node.ariaBusy = "true";
      await work;
    } catch (error) {
      reportError(error);
    }
    node.ariaBusy = null;
  };
  return node;
}

/** @param {SymbolName} icon @param {string} label @param {() => unknown} action */
export function iconButton(icon, label, action) {
  return Object.assign(button("", action, { icon, className: "quiet square" }), { title: label, ariaLabel: label });
}

/** @param {SymbolName} icon @param {string} label @param {string} href */
export const iconLink = (icon, label, href) =>
  h("a", { className: "button quiet square", href, title: label, ariaLabel: label }, symbol(icon));

/** @param {string} label @param {Choice[]} choices @param {string} value @param {(value: string) => void} onChoice */
export function segments(label, choices, value, onChoice) {
  const name = newId();
  const radios = choices.map(([choice]) =>
    h("input", { type: "radio", name, value: choice, checked: choice === value, onchange: () => onChoice(choice) }),
  );
  const labels = choices.map(([, text], index) => h("label", "", radios[index], h("span", "", text)));
  const show = (/** @type {string} */ shown) => radios.forEach((radio) => (radio.checked = radio.value === shown));
  return Object.assign(h("div", { className: "segments", role: "radiogroup", ariaLabel: label }, ...labels), { show });
}

/** @param {string} label @param {boolean} checked @param {(isOn: boolean) => void} onToggle */
export function toggle(label, checked, onToggle) {
  const input = h("input", { type: "checkbox", checked, onchange: () => onToggle(input.checked) });
  return Object.assign(h("label", "toggle", input, h("span", "", label)), { input });
}

/** @param {Choice[]} choices */
export const options = (choices) => choices.map(([value, text]) => new Option(text, value));

/** @param {string} label @param {HTMLElement} control */
export function labelled(label, control) {
  control.id ||= newId();
  return h("div", "field", h("label", { htmlFor: control.id }, label), control);
}

/** The screen's search, whose words are kept in the address as `q`. @param {string} label @param {() => void} onSearch */
export function searchBox(label, onSearch) {
  const input = h("input", {
    type: "search",
    id: "search",
    placeholder: label,
    ariaLabel: label,
    value: route().q ?? "",
  });
  onText(input, (q) => {
    keep({ q });
    onSearch();
  });
  return h("div", "search", symbol("search"), input);
}

/** @param {string} title @param {string} [hint] */
export const emptyNote = (title, hint) => h("div", "empty", h("strong", "", title), hint && h("p", "", hint));
