import { h, setVariables, takesText } from "../core/dom.js";
import { t } from "../core/words.js";
import { button, iconButton } from "./controls.js";

/** In px a mm. */
const SCALE = { least: 0.3, life: 96 / 25.4, largestFit: 14, most: 60 };
const STEP = 1.3;

/** Sets `--scale` on a scrolling element, and gives the buttons for that. */
export class Zoom {
  /** In px a mm. */
  scale = 1;
  #factor = 1;
  #reading = Object.assign(
    button("100%", () => this.#zoomTo(1), { className: "quiet" }),
    { title: t("zoomFit") },
  );
  element = h(
    "div",
    "zoom",
    iconButton("minus", t("zoomOut"), () => this.#zoomBy(1 / STEP)),
    this.#reading,
    iconButton("plus", t("zoomIn"), () => this.#zoomBy(STEP)),
  );

  /** @param {HTMLElement} viewport @param {(width: number, height: number) => number} fit the scale at which all is in sight */
  constructor(viewport, fit) {
    this.viewport = viewport;
    this.fit = fit;
    new ResizeObserver(() => this.apply()).observe(viewport, { box: "border-box" });
    viewport.addEventListener("wheel", (event) => this.#wheel(event), { passive: false });
  }

  apply() {
    const fitting = Math.max(
      SCALE.least,
      Math.min(SCALE.largestFit, this.fit(this.viewport.offsetWidth, this.viewport.offsetHeight)),
    );
    this.scale = Math.max(SCALE.least, Math.min(SCALE.most, fitting * this.#factor));
    this.#factor = this.scale / fitting;
    setVariables(this.viewport, { scale: `${this.scale}px` });
    this.#reading.textContent = `${Math.round((100 * this.scale) / SCALE.life)}%`;
  }

  /** @param {KeyboardEvent} event */
  key(event) {
    const factor = { "+": this.#factor * STEP, "=": this.#factor * STEP, "-": this.#factor / STEP, 0: 1 }[event.key];
    if (!factor || takesText(event.target) || event.ctrlKey || event.metaKey) return false;
    this.#zoomTo(factor);
    return true;
  }

  /** A touchpad's pinch arrives as this too. @param {WheelEvent} event */
  #wheel(event) {
    if (!event.ctrlKey && !event.metaKey) return;
    event.preventDefault();
    const { left, top } = this.viewport.getBoundingClientRect();
    this.#zoomTo(
      this.#factor * STEP ** Math.max(-1, Math.min(1, -event.deltaY / 30)),
      event.clientX - left,
      event.clientY - top,
    );
  }

  /** @param {number} step */
  #zoomBy(step) {
    this.#zoomTo(this.#factor * step);
  }

  /** What lies at `x` and `y` stays there. @param {number} factor */
  #zoomTo(factor, x = this.viewport.clientWidth / 2, y = this.viewport.clientHeight / 2) {
    const { viewport } = this;
    const [across, down] = [
      (viewport.scrollLeft + x) / viewport.scrollWidth,
      (viewport.scrollTop + y) / viewport.scrollHeight,
    ];
    this.#factor = factor;
    this.apply();
    viewport.scrollTo(across * viewport.scrollWidth - x, down * viewport.scrollHeight - y);
  }
}
