// Ties inputs to what they edit, so that neither typing nor a change from outside is ever lost.

import { onText } from "./dom.js";
import { submit } from "./edits.js";

/** @import { Edit, Problem, Stamp } from "../protocol.js" */
/** @typedef {HTMLInputElement | HTMLTextAreaElement | HTMLSelectElement} Input */
/** @typedef {{ input: Input, known: string, isComposing: boolean, isRefused: boolean }} Binding */

/** Typing that rests for this long, in ms, is a step of its own to undo. */
const NEW_STEP_AFTER = 2000;
const PAGE = Math.random().toString(36).slice(2);
let groups = 0;

/** Inputs whose edits share a stamp. */
export class Form {
  /** @type {Stamp | undefined} */
  stamp;
  /** @type {Map<string, Binding>} */
  #bindings = new Map();

  /**
   * @param {string} name
   * @param {Input} input
   * @param {(text: string) => Edit} toEdit
   * @param {(problems: Problem[]) => void} onAnswer hears why an edit was refused, or nothing
   */
  bind(name, input, toEdit, onAnswer) {
    const binding = { input, known: input.value, isComposing: false, isRefused: false };
    this.#bindings.set(name, binding);
    input.dataset.edits = "";
    let group = "";
    let typedAt = -Infinity;
    input.addEventListener("blur", () => (typedAt = -Infinity));
    input.addEventListener("compositionstart", () => (binding.isComposing = true));
    input.addEventListener("compositionend", () => (binding.isComposing = false));
    onText(input, async (text) => {
      if (text === binding.known) return;
      binding.known = text;
      if (performance.now() - typedAt > NEW_STEP_AFTER) group = `${PAGE}-${++groups}`;
      typedAt = performance.now();
      const outcome = await submit(toEdit(text), { basis: this, group });
      binding.isRefused = Boolean(outcome?.problems);
      onAnswer(outcome?.problems ?? []);
    });
  }

  /**
   * Shows what the files hold. What the user has typed stays, unless something else has changed those files.
   * @param {Stamp} stamp
   * @param {(name: string) => string} textOf
   */
  fill(stamp, textOf) {
    // With the old stamp, the composed text will ask before it overwrites anything.
    if ([...this.#bindings.values()].some((binding) => binding.isComposing)) return;
    const isNews = stamp !== this.stamp;
    this.stamp = stamp;
    for (const [name, binding] of this.#bindings) {
      const { input } = binding;
      const isInUse = input === document.activeElement && !(input instanceof HTMLSelectElement);
      if (!isNews && (isInUse || binding.isRefused)) continue;
      setText(input, textOf(name));
      Object.assign(binding, { known: input.value, isRefused: false });
    }
  }

  /** Whether an input holds a text that could not be written. @param {string} name */
  isRefused = (name) => this.#bindings.get(name)?.isRefused ?? false;
}

/** @param {Input} input @param {string} text */
function setText(input, text) {
  if (input.value === text.replace(/\r\n?/g, "\n")) return;
  if (input instanceof HTMLSelectElement) {
    if (![...input.options].some((option) => option.value === text)) input.add(new Option(text, text));
    input.value = text;
    return;
  }
  const { selectionStart, selectionEnd, scrollTop } = input;
  input.value = text;
  if (input === document.activeElement) input.setSelectionRange(selectionStart, selectionEnd);
  input.scrollTop = scrollTop;
}

/** Puts a text into a bound input, as if it had been typed. @param {Input} input @param {string} text */
export function enter(input, text) {
  input.value = text;
  input.dispatchEvent(new Event("input", { bubbles: true }));
}
