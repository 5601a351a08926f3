// The type checker finds names that are not defined, and knows the browser's.
import js from "@eslint/js";

export default [js.configs.recommended, { rules: { "no-undef": "off" } }];
