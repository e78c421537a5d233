// What is on show lives in the address's hash, so that it outlasts a reload and the back button works.

/** @typedef {Record<string, string | number | null | undefined>} Place */

/** Where each screen was left. @type {Map<string, string>} */
const left = new Map();

/** @returns {Record<string, string | undefined>} */
export const route = () => Object.fromEntries(new URLSearchParams(location.hash.slice(1)));

/** @param {Place} place */
export function link(place) {
  const given = Object.entries(place).filter(([, value]) => value || value === 0);
  return `#${new URLSearchParams(given.map(([name, value]) => [name, String(value)]))}`;
}

/** @param {import("../protocol.js").Address} address @param {Place} more */
export const pieceLink = ({ component, index }, more = {}) => link({ screen: "piece", component, index, ...more });

/** @param {string} screen */
export const lastLink = (screen) => left.get(screen) ?? link({ screen });

/** Notes a detail of the present screen, without showing the screen anew. @param {Place} details */
export function keep(details) {
  const hash = link({ ...route(), ...details });
  if (hash !== location.hash) history.replaceState(null, "", hash);
  left.set(route().screen ?? "kit", hash);
}

/** Shows a screen anew, even if the address stays. @param {string} hash */
export function go(hash) {
  if (hash === location.hash) dispatchEvent(new HashChangeEvent("hashchange"));
  else location.hash = hash;
}

/** For another game. */
export function forgetPlaces() {
  left.clear();
  history.replaceState(null, "", "#");
}

/**
 * Keeps an element's scroll position in the address.
 * @param {HTMLElement} element
 * @returns {() => void} goes back to it; to be called whenever the element has been filled
 */
export function keepScroll(element) {
  let wanted = Number(route().y ?? 0);
  let timer = 0;
  element.addEventListener("scroll", () => {
    const screen = route().screen;
    clearTimeout(timer);
    timer = window.setTimeout(
      () => element.isConnected && route().screen === screen && keep({ y: Math.round(element.scrollTop) || null }),
      150,
    );
  });
  return () => {
    if (wanted) element.scrollTop = wanted;
    wanted = 0;
  };
}
