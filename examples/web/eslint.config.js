import js from "@eslint/js";
import typescript from "typescript-eslint";

export default [js.configs.recommended, ...typescript.configs.recommendedTypeChecked].flatMap((config) => ({
  ...config,
  files: ["**/*.ts"],
  languageOptions: { ...config.languageOptions, parserOptions: { projectService: true } },
}));
