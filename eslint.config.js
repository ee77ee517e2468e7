import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: [".venv/", "site/", "sgdviz/web/player/"] },
  js.configs.recommended,
  { languageOptions: { globals: globals.browser } },
];
