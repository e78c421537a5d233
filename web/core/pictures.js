// Loads pictures when they come into sight, a few at a time, so that the one being edited never waits behind a crowd.

import { h, setVariables } from "./dom.js";
import { backend, on } from "./game.js";

/** @import { Picture } from "../protocol.js" */

const AT_ONCE = 3;

/** Those in sight that do not show their key yet. @type {Set<HTMLImageElement>} */
const wanted = new Set();
/** @type {Set<HTMLImageElement>} */
const inSight = new Set();
let loading = 0;

const observer = new IntersectionObserver((entries) => {
  for (const { target, isIntersecting } of entries) {
    const image = /** @type {HTMLImageElement} */ (target);
    if (isIntersecting) inSight.add(image);
    else inSight.delete(image);
    want(image);
  }
}, /** @type {IntersectionObserverInit} */ ({ scrollMargin: "300px" }));

/** @param {HTMLImageElement} image */
function want(image) {
  if (inSight.has(image) && image.dataset.shown !== image.dataset.key) wanted.add(image);
  else wanted.delete(image);
  loadNext();
}

function loadNext() {
  for (const image of wanted) {
    if (loading >= AT_ONCE) return;
    wanted.delete(image);
    loading++;
    load(image).finally(() => {
      loading--;
      loadNext();
    });
  }
}

/** The old picture stays until the new one is there. @param {HTMLImageElement} image */
async function load(image) {
  const key = image.dataset.key ?? "";
  image.dataset.shown = key;
  try {
    const address = await backend.picture(key);
    if (image.dataset.key !== key) return;
    image.src = address;
    await image.decode();
    image.classList.add("loaded");
  } catch {
    if (image.dataset.shown === key) delete image.dataset.shown;
  }
}

/** For when their screen has gone. */
export function forgetPictures() {
  observer.disconnect();
  inSight.clear();
  wanted.clear();
}

/** Gives another try to those that failed, as they do while the program is away. */
export const retryPictures = () => inSight.forEach(want);
on("view", () => setTimeout(retryPictures));

/** @param {HTMLImageElement} image @param {Picture} picture */
function aim(image, { key, width, height }) {
  image.dataset.key = key;
  setVariables(image, { width, height });
}

/** @param {string} alt */
export const newImage = (alt) => h("img", { className: "picture", alt, draggable: false });

/** @param {HTMLImageElement} image @param {Picture} picture */
export function showLazily(image, picture) {
  if (image.dataset.key === picture.key) return image;
  aim(image, picture);
  observer.observe(image);
  want(image);
  return image;
}

/** @param {HTMLImageElement} image @param {Picture} picture */
export function showNow(image, picture) {
  aim(image, picture);
  if (image.dataset.shown !== picture.key) load(image);
  return image;
}
