// Starts the page: connects, and then shows the screen that the address names.

import { connect } from "./backend.js";
import { h } from "./core/dom.js";
import { begin } from "./core/game.js";
import { applyTheme, language } from "./core/preferences.js";
import { t } from "./core/words.js";
import { frame } from "./frame.js";

document.documentElement.lang = language;
applyTheme();
const status = h("p", { role: "status" }, t("loading"));
document.body.append(h("div", "waiting", h("img", { src: "images/mark.svg", alt: "" }), status));
try {
  await begin(await connect());
  frame();
} catch (error) {
  status.textContent = t("cannotStart", { why: error instanceof Error ? error.message : String(error) });
}
