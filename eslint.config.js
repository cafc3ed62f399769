import js from "@eslint/js";
import { defineConfig } from "eslint/config";
import globals from "globals";
import typescript from "typescript-eslint";

/** Each folder of www/ imports only from those before it, types included. */
const FLOORS = ["assets", "runtime", "views", "work", "labs", "element", "site", "results"];

const onlyFromBelow = FLOORS.map((folder, floor) => {
  const above = [...FLOORS.slice(floor + 1), "main", "node"].join("|");
  // The recorded runs are in a folder named results too, beside www/.
  const regex = `^(\\.\\./)+(${above})(/(?!.*\\.json$)|$)`;
  return {
    files: [`www/${folder}/**/*.ts`],
    rules: {
      "no-restricted-imports": [
        "error",
        { patterns: [{ regex, message: `It is above ${folder}.` }] },
      ],
    },
  };
});

export default defineConfig(
  { ignores: ["dist", "**/target", ".build", ".tools", "python"] },
  js.configs.recommended,
  {
    files: ["www/**/*.ts"],
    extends: [typescript.configs.strictTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
    rules: {
      "@typescript-eslint/restrict-template-expressions": ["error", { allowNumber: true }],
      "@typescript-eslint/no-confusing-void-expression": ["error", { ignoreArrowShorthand: true }],
    },
  },
  onlyFromBelow,
  {
    // These run in Node, and pass some of their functions to the browser.
    files: ["**/*.js"],
    languageOptions: { globals: { ...globals.node, ...globals.browser, Wirelab: "readonly" } },
  },
);
