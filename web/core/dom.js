// Makes elements. Strings only ever become text nodes.

/** @typedef {Node | string | false | null | undefined} Child */

/**
 * @template {keyof HTMLElementTagNameMap} K
 * @param {K} tag
 * @param {string | (Partial<HTMLElementTagNameMap[K]> & { data?: Record<string, string> })} properties or a class
 * @param {Child[]} children
 * @returns {HTMLElementTagNameMap[K]}
 */
export function h(tag, properties = {}, ...children) {
  const node = document.createElement(tag);
  if (typeof properties !== "string") {
    const { data, ...rest } = properties;
    Object.assign(node, rest);
    Object.assign(node.dataset, data);
  } else if (properties) node.className = properties;
  fill(node, ...children);
  return node;
}

/** @param {Element} parent @param {Child[]} children */
export function fill(parent, ...children) {
  parent.replaceChildren(...children.flatMap((child) => (child ? [child] : [])));
}

/**
 * Changes a node's children without touching those that stay, which so keep their focus and pictures.
 * @param {Element} parent
 * @param {Element[]} children
 */
export function arrange(parent, children) {
  const kept = new Set(children);
  for (const old of [...parent.children]) if (!kept.has(old)) old.remove();
  let next = parent.firstElementChild;
  for (const child of children) {
    if (child === next) next = child.nextElementSibling;
    else parent.insertBefore(child, next);
  }
}

/**
 * Fills a node only when what it shows has changed.
 * @param {HTMLElement} parent
 * @param {unknown} contents
 * @param {() => Child[]} children
 */
export function refill(parent, contents, children) {
  const shown = JSON.stringify(contents) ?? "";
  if (filled.get(parent) === shown) return;
  filled.set(parent, shown);
  fill(parent, ...children());
}
/** @type {WeakMap<Element, string>} */
const filled = new WeakMap();

/**
 * @template K, V
 * @param {Map<K, V>} map
 * @param {K} key
 * @param {() => V} create
 */
export function kept(map, key, create) {
  const value = map.get(key) ?? create();
  map.set(key, value);
  return value;
}

/** Sets custom properties, which the style sheets read. @param {HTMLElement} node @param {Record<string, number | string>} values */
export function setVariables(node, values) {
  for (const [name, value] of Object.entries(values)) node.style.setProperty(`--${name}`, String(value));
}

let ids = 0;
export const newId = () => `id-${++ids}`;

/** @param {EventTarget | null} target */
export const takesText = (target) =>
  target instanceof Element && target.matches("textarea, select, input:not([type=checkbox], [type=radio])");

/** Safari ends a composition before the key that ended it arrives, and marks that key by its code alone. @param {KeyboardEvent} event */
export const isForInputMethod = (event) => event.isComposing || event.keyCode === 229;

/**
 * Calls back with each finished text: never with what an input method is still composing.
 * @param {HTMLInputElement | HTMLTextAreaElement | HTMLSelectElement} input
 * @param {(text: string) => void} listener
 */
export function onText(input, listener) {
  input.addEventListener(
    "input",
    (event) => (event instanceof InputEvent && event.isComposing) || listener(input.value),
  );
  input.addEventListener("compositionend", () => listener(input.value));
}
