// Shows the state that `cropmark watch` serves. The game's texts only ever become text nodes.

/** @typedef {{key: string, width: number, height: number}} Picture */
/** @typedef {{name: string, count: string, words: string, pictures: Picture[], change: ?string, details: string[], earlier: Picture[]}} Piece */
/** @typedef {{id: string, title: string, total: number, pieces: Piece[]}} Component */
/** @typedef {{name: string, pages: Picture[]}} PrintFile */
/** @typedef {{title: string, baseline: ?string, changes: number, components: Component[], files: PrintFile[]}} View */
/** @typedef {{version: number, view: ?View, problems: string, hasErrors: boolean}} State */

const RETRY_MS = 500;
/** Pictures wider than this, in mm, are shown at a smaller scale. */
const LARGE = 150;

/** @param {string} id */
const byId = (id) => /** @type {HTMLInputElement} */ (document.getElementById(id));

/** @type {?View} */
let view = null;
/** The figures on the page, by what they show, so that unchanged ones are not loaded again.
 * @type {Map<string, HTMLElement>} */
let figures = new Map();

/**
 * @param {string} tag
 * @param {string} className
 * @param {(Node | string)[]} children
 */
function element(tag, className, ...children) {
  const node = document.createElement(tag);
  node.className = className;
  node.append(...children);
  return node;
}

/**
 * @param {Picture} picture
 * @param {string} name
 * @param {boolean} isEarlier
 */
function image({ key, width, height }, name, isEarlier) {
  const node = new Image(Math.round(width * 10), Math.round(height * 10));
  node.loading = "lazy";
  node.alt = isEarlier ? `${name}, as printed` : name;
  node.src = `/pictures/${key}`;
  node.classList.toggle("large", width > LARGE);
  node.classList.toggle("earlier", isEarlier);
  node.style.setProperty("--width", String(width));
  return node;
}

/** @param {Piece} piece */
function pieceFigure({ name, count, pictures, change, details, earlier }) {
  const row = element("div", "pictures", ...earlier.map((picture) => image(picture, name, true)));
  if (earlier.length && pictures.length) row.append(element("span", "arrow", "→"));
  row.append(...pictures.map((picture) => image(picture, name, false)));
  const note = element("span", "", ` ${count}${change ? ` · ${change}` : ""}`);
  const lines = details.map((line) => element("p", "", line));
  const caption = element("figcaption", "", element("b", "", name), note, ...lines);
  return element("figure", change ? `change ${change}` : "", row, caption);
}

/**
 * Changes a node's children without touching those that stay.
 * @param {Element} parent
 * @param {Element[]} children
 */
function setChildren(parent, children) {
  const kept = new Set(children);
  for (const old of [...parent.children]) if (!kept.has(old)) old.remove();
  children.forEach((child, index) => {
    if (parent.children[index] !== child) parent.insertBefore(child, parent.children[index] ?? null);
  });
}

/** @param {View} shown */
function draw(shown) {
  /** @type {Map<string, HTMLElement>} */
  const used = new Map();
  /**
   * @param {unknown} contents
   * @param {() => HTMLElement} create
   */
  const reuse = (contents, create) => {
    let key = JSON.stringify(contents);
    while (used.has(key)) key += "+";
    const node = figures.get(key) ?? create();
    used.set(key, node);
    return node;
  };
  /**
   * @param {string} key
   * @param {HTMLElement} heading
   * @param {HTMLElement[]} children
   */
  const section = (key, heading, children) => {
    const row = reuse(["row", key], () => element("div", "row"));
    setChildren(row, children);
    heading.hidden = row.hidden = children.every((child) => child.hidden);
    return [heading, row];
  };

  const words = byId("filter").value.toLowerCase().split(/\s+/);
  const components = shown.components.flatMap(({ id, title, total, pieces }) => {
    const children = pieces.map((piece) => {
      const figure = reuse(piece, () => pieceFigure(piece));
      const text = `${id} ${title} ${piece.words}`.toLowerCase();
      figure.hidden = !words.every((word) => text.includes(word)) || (byId("changed").checked && !piece.change);
      return figure;
    });
    return section(id, element("h2", "", title, element("small", "", `×${total}`)), children);
  });
  if (components.every((node) => node.hidden)) components.push(element("p", "empty", "No piece matches."));
  setChildren(byId("pieces"), components);

  const files = shown.files.flatMap(({ name, pages }) => {
    const link = element("a", "", name);
    link.setAttribute("href", `/files/${name}`);
    link.setAttribute("target", "_blank");
    const children = pages.map((page, index) => reuse(page, () => image(page, `${name}, sheet ${index + 1}`, false)));
    return section(`/${name}`, element("h2", "", link, element("small", "", `×${pages.length}`)), children);
  });
  setChildren(byId("sheets"), files);
  figures = used;
}

function refresh() {
  byId("sheets").hidden = !byId("tab-sheets").checked;
  byId("pieces").hidden = byId("tab-sheets").checked;
  if (view) draw(view);
}

/** @param {State} state */
function status({ view: shown, hasErrors }) {
  if (hasErrors) return shown ? "Errors: these are the last good pictures" : "Errors";
  if (!shown) return "Building…";
  if (!shown.baseline) return "Run “cropmark printed” after printing, to see changes here";
  return `${shown.changes || "No"} change${shown.changes === 1 ? "" : "s"} since ${shown.baseline}`;
}

/** @param {State} state */
function show(state) {
  view = state.view ?? view;
  document.title = byId("title").textContent = view?.title || "cropmark";
  byId("status").textContent = status(state);
  byId("problems").textContent = state.problems.trimEnd();
  byId("problems").hidden = !state.problems;
  byId("problems").classList.toggle("errors", state.hasErrors);
  refresh();
}

document.addEventListener("input", refresh);
for (let seen = 0; ; ) {
  try {
    const state = /** @type {State} */ (await (await fetch(`/state?seen=${seen}`)).json());
    seen = state.version;
    show(state);
  } catch {
    seen = 0;
    byId("status").textContent = "cropmark watch has stopped";
    await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
  }
}
