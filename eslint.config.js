import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: [".venv/", "sgdviz/web/player/"] },
  js.configs.recommended,
  { languageOptions: { globals: globals.browser } },
];
