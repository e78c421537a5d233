// The page's own line drawings, on a grid of 20.

const PATHS = {
  kit: "M3 3h5.5v7H3zM11.5 3H17v7h-5.5zM3 13h5.5v4H3zM11.5 13H17v4h-5.5z",
  table: "M3 4h14v12H3zM3 8h14M3 12h14M8 4v12",
  balance: "M4 16v-5M8 16V4M12 16V8M16 16v-3",
  files: "M5 3h6l4 4v10H5zM11 3v4h4M8 11h4M8 14h4",
  print: "M6 7V3h8v4M6 14H3V7h14v7h-3M6 11h8v6H6z",
  undo: "M7 4 3 8l4 4M3 8h9a4 4 0 0 1 0 8H9",
  redo: "m13 4 4 4-4 4M17 8H8a4 4 0 0 0 0 8h3",
  plus: "M10 4v12M4 10h12",
  minus: "M4 10h12",
  close: "m5 5 10 10M15 5 5 15",
  left: "m12 4-6 6 6 6",
  right: "m8 4 6 6-6 6",
  search: "M9 3.5a5.5 5.5 0 1 0 0 11 5.5 5.5 0 0 0 0-11zM13 13l4 4",
  copy: "M7 7h10v10H7zM13 4V3H3v10h1",
  remove: "M4 6h12M8 6V3.5h4V6M5.5 6l.7 11h7.6l.7-11",
  settings: "M3 6h8M15 6h2M3 14h2M9 14h8M13 4a2 2 0 1 0 0 4 2 2 0 0 0 0-4zM7 12a2 2 0 1 0 0 4 2 2 0 0 0 0-4z",
  menu: "M3 5h14M3 10h14M3 15h14",
  smile: "M10 3a7 7 0 1 0 0 14 7 7 0 0 0 0-14zM7 11.5a3.4 3.4 0 0 0 6 0M7.5 8v.5M12.5 8v.5",
  picture: "M3 4h14v12H3zM3 14l4-4 4 4 2-2 4 3M13 7.5v.1",
  folder: "M3 5h5l2 2h7v9H3z",
  download: "M10 3v10M6 9l4 4 4-4M4 17h12",
  check: "m4 10.5 4 4L16 6",
  warning: "M10 3 2.5 16.5h15zM10 8.5v3.5M10 14.3v.1",
  paste: "M7 4H4v13h12V4h-3M7 2.5h6V6H7zM7 10h6M7 13h4",
  arrow: "M4 10h12M12 6l4 4-4 4",
};

/** @typedef {keyof typeof PATHS} SymbolName */

/** @param {SymbolName} name */
export function symbol(name) {
  const [svg, path] = ["svg", "path"].map((tag) => document.createElementNS("http://www.w3.org/2000/svg", tag));
  svg.setAttribute("viewBox", "0 0 20 20");
  svg.setAttribute("class", "symbol");
  svg.setAttribute("aria-hidden", "true");
  path.setAttribute("d", PATHS[name]);
  svg.append(path);
  return svg;
}
