// Times the front page in headless Chromium. Serve the site with `npm start`, and then run `npm run measure`.

import { chromium } from "@playwright/test";

import config from "./playwright.config.ts";

const [RUNS, SECONDS] = [5, 5];

for (let run = 0; run < RUNS; run++) {
  // Each run has a new browser, so that nothing is cached.
  const browser = await chromium.launch(config.use?.launchOptions);
  const page = await browser.newPage();
  await page.addInitScript(`
    const draw = CanvasRenderingContext2D.prototype.putImageData;
    window.frameTimes = [];
    CanvasRenderingContext2D.prototype.putImageData = function (...all) {
      frameTimes.push(performance.now());
      draw.apply(this, all);
    };`);
  // A browser is busy for a moment after it starts.
  await page.waitForTimeout(2000);
  await page.goto(process.argv[2] ?? "http://localhost:8080/");
  const frameRate = async () => {
    const before = await page.evaluate<number>("performance.now()");
    await page.waitForTimeout(1000 * SECONDS);
    const count = `frameTimes.filter((at) => at >= ${before} && at < ${before + 1000 * SECONDS}).length`;
    return (await page.evaluate<number>(count)) / SECONDS;
  };
  // The browser optimises the module during its first seconds.
  await page.waitForTimeout(3000);
  const [first, standing] = [await page.evaluate<number>("frameTimes[0]"), await frameRate()];
  await page.keyboard.down("KeyW");
  await page.keyboard.down("ArrowLeft");
  console.log(`first frame ${first.toFixed(0)} ms, ${standing} fps at the start, ${await frameRate()} fps walking`);
  await browser.close();
}
