// Short notices at the foot of the page.

import { h } from "../core/dom.js";
import { t } from "../core/words.js";
import { symbol } from "./symbols.js";

const SHOWN_FOR_MS = 6000;

export const toasts = h("div", { className: "toasts", ariaLive: "polite" });

/**
 * @param {string} message
 * @param {{ detail?: string, isError?: boolean, stays?: boolean, action?: [string, () => unknown] }} options
 */
export function toast(message, { detail, isError = false, stays = isError, action } = {}) {
  const close = () => node.remove();
  const node = h(
    "div",
    { className: isError ? "toast error" : "toast", role: isError ? "alert" : "status" },
    h("div", "", h("p", "", message), detail && h("p", "detail", detail)),
    action && h("button", { onclick: () => (close(), action[1]()) }, action[0]),
    h("button", { onclick: close, ariaLabel: t("close") }, symbol("close")),
  );
  toasts.replaceChildren(node);
  if (!stays) setTimeout(close, SHOWN_FOR_MS);
  return close;
}

/** The engine puts names between backticks. @param {string} text */
export const quoted = (text) => text.replace(/`([^`]*)`/g, "“$1”");

/** @param {import("../protocol.js").Problem[]} problems */
export function reportProblems(problems) {
  const first = problems.find((problem) => problem.isError) ?? problems[0];
  if (first) toast(quoted(first.message), { detail: quoted(first.remedy), isError: true });
}

/** @param {unknown} error */
export const reportError = (error) => toast(error instanceof Error ? error.message : String(error), { isError: true });
