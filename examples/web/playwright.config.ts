import { execSync } from "node:child_process";

import { defineConfig } from "@playwright/test";

const PORT = 4173;

export default defineConfig({
  outputDir: "../../target/site-tests",
  reporter: "list",
  timeout: 180_000,
  expect: { timeout: 30_000 },
  workers: 1,
  // The site is served from a subfolder, since it must work from any.
  webServer: { command: `sirv ../../target --dev --quiet --host 127.0.0.1 --port ${PORT}`, port: PORT },
  use: {
    baseURL: `http://127.0.0.1:${PORT}/site/`,
    launchOptions: { executablePath: process.env.CHROMIUM ?? execSync("command -v chromium").toString().trim() },
  },
});
