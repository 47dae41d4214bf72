import js from "@eslint/js";
import globals from "globals";

export default [
  js.configs.recommended,
  { files: ["site/*.js"], languageOptions: { globals: { ...globals.browser, ...globals.worker } } },
  // These run in Node, and hand functions to the browser.
  { ignores: ["site/*.js"], languageOptions: { globals: { ...globals.node, ...globals.browser } } },
];
