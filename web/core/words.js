import { en } from "../words/en.js";
import { zh } from "../words/zh.js";
import { language } from "./preferences.js";

/** @typedef {keyof typeof en} Word */

/** @type {Record<string, string>} */
const words = { en, zh }[language];

/**
 * A text in the user's language. `one|many` chooses by `n`.
 * @param {Word} key
 * @param {Record<string, string | number>} values
 */
export function t(key, values = {}) {
  const forms = words[key].split("|");
  return forms[values.n === 1 ? 0 : forms.length - 1].replace(/\{(\w+)\}/g, (_, name) => String(values[name]));
}

/** What the page calls a name of the engine's, which may be one that it has no word for. @param {string} group @param {string} name */
export const named = (group, name) => words[`${group}.${name}`] ?? name;
