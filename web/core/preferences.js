// The language and the theme, which this browser remembers.

/** @param {string} name */
function recall(name) {
  try {
    return localStorage.getItem(`cropmark-${name}`);
  } catch {
    return null;
  }
}

/** @param {"language" | "theme"} name @param {string} value */
export function prefer(name, value) {
  try {
    localStorage.setItem(`cropmark-${name}`, value);
  } catch {
    // The browser keeps nothing for this site.
  }
}

export const language = (recall("language") ?? navigator.language).startsWith("zh") ? "zh" : "en";

export function applyTheme(theme = recall("theme") ?? "auto") {
  document.documentElement.dataset.theme = theme;
}
