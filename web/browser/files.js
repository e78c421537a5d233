// A game's files in memory, and which of a folder's or a zip's belong to it.

import { Trouble } from "./words.js";

/** @typedef {Uint8Array<ArrayBuffer>} Bytes */
/** @typedef {Map<string, Bytes>} Files */
/** @typedef {Map<string, Bytes | null>} Changes `null` stands for no such file. */

export const GAME_FILE = "cards.toml";
export const MOST_FILES = 10_000;
export const MOST_BYTES = 500_000_000;

/** Leaves out what systems and tools strew about. @param {string} path */
export const isKept = (path) =>
  !/(^|\/)(\.git|\.venv|node_modules|__MACOSX|\.DS_Store|\._[^/]*|[^/]*\.crswap)(\/|$)/.test(path);

/** The program's PDFs. @param {string} path From the game's folder. */
export const isOutput = (path) => path.startsWith("out/");

/** @param {Bytes | null | undefined} a @param {Bytes | null | undefined} b */
export function isSame(a, b) {
  if (!a || !b) return !a && !b;
  return a === b || (a.length === b.length && a.every((byte, at) => byte === b[at]));
}

/** @param {Blob} blob */
export const bytesOf = async (blob) => new Uint8Array(await blob.arrayBuffer());

/** @param {Files} files @param {Changes} changes */
export function apply(files, changes) {
  for (const [path, bytes] of changes) {
    if (bytes) files.set(path, bytes);
    else files.delete(path);
  }
}

/** @param {Files} before @param {Files} after @returns {Changes} */
export function difference(before, after) {
  const paths = [...new Set([...before.keys(), ...after.keys()])];
  return new Map(
    paths.filter((path) => !isSame(before.get(path), after.get(path))).map((path) => [path, after.get(path) ?? null]),
  );
}

/** @param {Iterable<Blob>} blobs */
export function checkSize(blobs) {
  const all = [...blobs];
  if (all.length > MOST_FILES || all.reduce((sum, blob) => sum + blob.size, 0) > MOST_BYTES)
    throw new Trouble("tooLarge");
}

/**
 * The folder of the game file that is nearest to the top.
 * @template T
 * @param {Map<string, T>} all
 */
export function gameIn(all) {
  const depth = (/** @type {string} */ path) => path.split("/").length;
  const games = [...all.keys()].filter((path) => `/${path}`.toLowerCase().endsWith(`/${GAME_FILE}`));
  const least = Math.min(...games.map(depth));
  const nearest = games.filter((path) => depth(path) === least);
  if (nearest.length === 0) throw new Trouble("noGame");
  if (nearest.length > 1) throw new Trouble("severalGames", nearest.slice(0, 5).join(", "));
  const start = nearest[0].slice(0, -GAME_FILE.length);
  /** @type {Map<string, T>} */
  const files = new Map();
  for (const [path, file] of all) {
    const own = path.slice(start.length);
    if (path.startsWith(start) && isKept(own) && !isOutput(own)) files.set(own, file);
  }
  return files;
}
