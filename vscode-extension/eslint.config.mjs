import js from "@eslint/js";
import { defineConfig, globalIgnores } from "eslint/config";
import typescript from "typescript-eslint";

const BROWSER = [
  "cancelAnimationFrame",
  "document",
  "matchMedia",
  "performance",
  "requestAnimationFrame",
  "ResizeObserver",
];

/** The script of `killick graph`'s page, which `lint-page` checks from the repository's root. */
const page = {
  files: ["lsp_server/**/*.js"],
  extends: [js.configs.recommended],
  languageOptions: { globals: Object.fromEntries(BROWSER.map((name) => [name, "readonly"])) },
  rules: {
    "no-restricted-properties": [
      "error",
      ...["innerHTML", "outerHTML", "insertAdjacentHTML"].map((property) => ({
        property,
        message: "Claims are untrusted: build elements with `html` and `svg`.",
      })),
    ],
  },
};

export default defineConfig(globalIgnores(["dist"]), page, {
  files: ["src/**/*.ts"],
  extends: [js.configs.recommended, typescript.configs.strictTypeChecked],
  languageOptions: { parserOptions: { projectService: true } },
  rules: {
    "@typescript-eslint/restrict-template-expressions": ["error", { allowNumber: true }],
    "@typescript-eslint/no-confusing-void-expression": ["error", { ignoreArrowShorthand: true }],
    "no-restricted-syntax": [
      "error",
      {
        selector: "Identifier[name='MarkdownString']",
        message: "Claims are untrusted: show plain text, through `inert`.",
      },
    ],
  },
});
