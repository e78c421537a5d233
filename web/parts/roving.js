/**
 * Lets the arrow keys move the focus among items that are laid out in rows.
 * @param {HTMLElement} container
 * @param {string} selector
 */
export function moveByArrows(container, selector) {
  container.addEventListener("keydown", (event) => {
    const step = { ArrowLeft: -1, ArrowUp: -1, ArrowRight: 1, ArrowDown: 1 }[event.key];
    if (!step || event.altKey || event.ctrlKey || event.metaKey) return;
    const items = /** @type {HTMLElement[]} */ ([...container.querySelectorAll(selector)]);
    const at = items.findIndex((item) => item === event.target);
    if (at < 0) return;
    event.preventDefault();
    const ahead = step > 0 ? items.slice(at + 1) : items.slice(0, at).reverse();
    (["ArrowLeft", "ArrowRight"].includes(event.key) ? ahead[0] : inNextRow(items[at], ahead))?.focus();
  });
}

/** @param {HTMLElement} from @param {HTMLElement[]} ahead */
function inNextRow(from, ahead) {
  const start = from.getBoundingClientRect();
  /** @type {{ item: HTMLElement, top: number, distance: number } | undefined} */
  let best;
  for (const item of ahead) {
    const { top, left } = item.getBoundingClientRect();
    if (top === start.top) continue;
    if (best && top !== best.top) break;
    const distance = Math.abs(left - start.left);
    if (!best || distance < best.distance) best = { item, top, distance };
  }
  return best?.item;
}
