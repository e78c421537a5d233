// The back end, and what the page last heard from it.

import { latest } from "./latest.js";
import { language } from "./preferences.js";

/** @import { Address, Backend, History, Problem, View } from "../protocol.js" */
/**
 * `written`: files have changed, and `game.view` does not show it yet. `view`: now it does.
 * `status`: the history or the connection has changed.
 * @typedef {"written" | "view" | "status"} Event
 */

/** How long typing must rest before the whole game is drawn, in ms. A large game waits longer. */
const PAUSE = { least: 200, most: 1500 };

/** @type {Backend} */
export let backend;

export const game = {
  /** @type {View} */
  view: { hasGame: true, title: "", baseline: { kind: "start", name: "" }, changes: 0, components: [], problems: [] },
  /** @type {History} */
  history: { canUndo: false, canRedo: false },
  isLost: false,
};

const events = new EventTarget();
/** @param {Event} event @param {() => void} listener @param {AddEventListenerOptions} [options] */
export const on = (event, listener, options) => events.addEventListener(event, listener, options);
/** @param {Event} event */
export const announce = (event) => events.dispatchEvent(new CustomEvent(event));

let timer = 0;
let pause = PAUSE.least;

export const refresh = latest(async () => {
  clearTimeout(timer);
  const start = performance.now();
  const { ok, problems } = await backend.ask("view", {});
  pause = Math.min(PAUSE.most, Math.max(PAUSE.least, 3 * (performance.now() - start)));
  if (game.isLost) return;
  game.view = ok ?? { ...game.view, problems };
  announce("view");
});

export function refreshAfterPause() {
  clearTimeout(timer);
  timer = window.setTimeout(refresh, pause);
}

/** For when anything may be different: at the start, after a change outside, or with another game. */
export async function reload() {
  await backend.ask("speak", { language });
  announce("written");
  await refresh();
  const { ok } = await backend.ask("settings", {});
  if (ok) game.history = { canUndo: ok.canUndo, canRedo: ok.canRedo };
  announce("status");
}

/** @param {Backend} connected */
export async function begin(connected) {
  backend = connected;
  backend.listen((event) => {
    game.isLost = event === "lost";
    announce("status");
    if (!game.isLost) reload();
  });
  await reload();
}

/** @param {string | undefined} id */
export const componentOf = (id) => game.view.components.find((component) => component.id === id);

/** What a component is called in a list, where no two may look the same. @param {{ id: string, title: string }} component */
export function labelOf({ id, title }) {
  const isShared = game.view.components.some((other) => other.id !== id && other.title === title);
  return title && isShared ? `${title} (${id})` : title || id;
}

/** @param {Address} address */
export const pieceAt = ({ component, index }) => componentOf(component)?.pieces.find((piece) => piece.index === index);

/** @param {Problem} problem @param {Address} address */
export const isAbout = (problem, { component, index }) =>
  problem.pieces.some((piece) => piece.component === component && piece.index === index);

export async function choices() {
  return (await backend.ask("choices", {})).ok ?? { looks: [], exports: [], papers: [], sizes: [], fonts: [] };
}
