import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: ["target"] },
  js.configs.recommended,
  { rules: { eqeqeq: "error", "prefer-const": "error" } },
  {
    files: ["server/web/**"],
    // The oldest browsers in docs/playing.md parse ES2022, except for the syntax below. One use would break a whole page.
    languageOptions: { globals: globals.browser, ecmaVersion: 2022 },
    rules: {
      "no-restricted-syntax": [
        "error",
        { selector: "Literal[regex.pattern=/\\(\\?<[=!]/]", message: "Safari before 16.4 has no lookbehind." },
        { selector: "StaticBlock", message: "Safari before 16.4 has no static blocks." },
        {
          selector: "TemplateElement[value.raw=/\\n/]",
          message: "A string must stay on one line, so that no line of it can be taken for a comment.",
        },
      ],
    },
  },
  { files: ["examples/**", "crates/submissions/scripts/**"], languageOptions: { globals: globals.node } },
  // Tests run in Node but pass functions to the page, so they may use the globals of both.
  { files: ["tests/**"], languageOptions: { globals: { ...globals.node, ...globals.browser } } },
];
