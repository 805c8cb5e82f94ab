// Times the site in headless Chromium. Serve it with `npm start`, and then run `npm run measure`.

import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";

import { type Page, chromium } from "@playwright/test";
import { build } from "esbuild";

import type { Calls, Pair } from "./page/protocol.ts";
import config from "./playwright.config.ts";

const SITE = process.argv[2] ?? "http://localhost:8080/";
const PROJECT = "../..";

const FRONT_PAGE_RUNS = 5;
/** The frame rate is a mean over this long. */
const SECONDS = 5;

const TOUR = "maps/tour.txt";
const TOUR_FPS = 3;
const TOUR_PASSES = 5;
const TOUR_SIZES: Pair[] = [
  [640, 400],
  [1920, 1080],
];

/** Each measurement has a new browser, so that nothing is cached. */
async function inNewBrowser(measure: (page: Page) => Promise<void>): Promise<void> {
  const browser = await chromium.launch(config.use?.launchOptions);
  const page = await browser.newPage();
  // A browser is busy for a moment after it starts.
  await page.waitForTimeout(2000);
  await measure(page);
  await browser.close();
}

async function frameRate(page: Page): Promise<number> {
  const before = await page.evaluate<number>("performance.now()");
  await page.waitForTimeout(1000 * SECONDS);
  const count = `frameTimes.filter((at) => at >= ${before} && at < ${before + 1000 * SECONDS}).length`;
  return (await page.evaluate<number>(count)) / SECONDS;
}

async function measureFrontPage(page: Page): Promise<void> {
  await page.addInitScript(`
    const draw = CanvasRenderingContext2D.prototype.putImageData;
    window.frameTimes = [];
    CanvasRenderingContext2D.prototype.putImageData = function (...all) {
      frameTimes.push(performance.now());
      draw.apply(this, all);
    };`);
  await page.goto(SITE);
  // The browser optimises the module during its first seconds.
  await page.waitForTimeout(3000);
  const firstFrameMs = await page.evaluate<number>("frameTimes[0]");
  const standing = await frameRate(page);

  await page.keyboard.down("KeyW");
  await page.keyboard.down("ArrowLeft");
  const walking = await frameRate(page);
  console.log(`first frame ${firstFrameMs.toFixed(0)} ms, ${standing} fps at the start, ${walking} fps walking`);
}

/** Opens a page that has only the site's engine, as `window.engine`. */
async function openEngine(page: Page): Promise<void> {
  const bundle = await build({ entryPoints: ["page/engine.ts"], bundle: true, format: "esm", write: false });
  const script = bundle.outputFiles[0]?.text;
  await page.route(`${SITE}engine.js`, (route) => route.fulfill({ contentType: "text/javascript", body: script }));
  await page.route(`${SITE}empty.html`, (route) => route.fulfill({ contentType: "text/html", body: "" }));
  await page.goto(`${SITE}empty.html`);
  await page.evaluate(`import("${SITE}engine.js").then(async ({ Engine }) => { window.engine = await Engine.load() })`);
}

function readTour(): number[][] {
  const lines = readFileSync(`${PROJECT}/${TOUR}`, "utf8").split("\n");
  return lines.filter((line) => /^[-\d]/.test(line)).map((line) => line.trim().split(" ").map(Number));
}

/** The mean of each pose's fastest frame in the native build, on one thread. */
function nativeTourMs(size: Pair): number {
  const bench = `bench --path ${TOUR} --fps ${TOUR_FPS} --passes ${TOUR_PASSES} --size ${size.join("x")} --threads 1`;
  const words = `run --release --quiet -- ${bench} --json`.split(" ");
  const report = execFileSync("cargo", words, { cwd: PROJECT, encoding: "utf8" });
  return (JSON.parse(report) as { best_ms: number }).best_ms;
}

/** Takes the same mean in the browser. The times are the module's own, so they leave out showing the picture. */
async function measureTour(page: Page, size: Pair): Promise<void> {
  await openEngine(page);
  const poses = readTour();
  const call = `engine.call("time", ${JSON.stringify({ poses, size, fps: TOUR_FPS })}).then(({ reply }) => reply)`;
  const passes: Calls["time"][1][] = [];
  for (let pass = 0; pass < TOUR_PASSES; pass++) passes.push(await page.evaluate(call));

  const fastest = poses.map((_, pose) => Math.min(...passes.map(({ frameMs }) => frameMs[pose] ?? Infinity)));
  const browserMs = fastest.reduce((sum, ms) => sum + ms) / poses.length;
  const nativeMs = nativeTourMs(size);
  const ratio = (browserMs / nativeMs).toFixed(2);
  const loads = passes.map(({ firstFrameMs }) => firstFrameMs.toFixed(0)).join(", ");
  console.log(`tour at ${size.join("x")}: ${browserMs.toFixed(2)} ms, ${ratio} times the native ${nativeMs} ms`);
  console.log(`  loading and the first frame, in each pass: ${loads} ms`);
}

for (const size of TOUR_SIZES) await inNewBrowser((page) => measureTour(page, size));
for (let run = 0; run < FRONT_PAGE_RUNS; run++) await inNewBrowser(measureFrontPage);
