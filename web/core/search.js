/** @import { Component, Piece } from "../protocol.js" */

/** So that full-width letters, as an input method gives them, find plain ones. @param {string} text */
const plain = (text) => text.normalize("NFKC").toLowerCase();

/** Gives a test of whether a text has every word of the query. @param {string} query */
export function textMatcher(query) {
  const words = plain(query).split(/\s+/).filter(Boolean);
  return (/** @type {string} */ text) => {
    const within = words.length ? plain(text) : "";
    return words.every((word) => within.includes(word));
  };
}

/** @param {string} query */
export function pieceMatcher(query) {
  const matches = textMatcher(query);
  return (/** @type {Component} */ { id, title }, /** @type {Piece} */ { name, words }) =>
    matches(`${id} ${title} ${name} ${words}`);
}
