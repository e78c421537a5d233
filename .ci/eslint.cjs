const { browser, node } = require("globals");

module.exports = [
  require("@eslint/js").configs.recommended,
  { languageOptions: { globals: browser } },
  { files: ["web/tests/**"], languageOptions: { globals: node } },
];
