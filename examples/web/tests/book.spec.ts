import { readdirSync } from "node:fs";
import { join } from "node:path";

import { ROOT, dragBy, expect, test } from "./support.ts";

const chapters = readdirSync(join(ROOT, "docs/course")).filter((name) => /^\d/.test(name));
const addressOf = (chapter: string) => `book/docs/course/${chapter.replace(/md$/, "html")}`;

for (const chapter of chapters) {
  test(`the figure of ${chapter} answers to a drag of each handle and slider`, async ({ page }) => {
    await page.goto(addressOf(chapter));
    const figure = page.locator("figure.live");
    const shown = () =>
      figure.evaluate(
        (own) => [...own.querySelectorAll("canvas")].map((canvas) => canvas.toDataURL()).join() + own.textContent,
      );
    await figure.waitFor();
    const controls = await figure.locator(".handle, input").all();
    expect(controls.length).toBeGreaterThanOrEqual(2);
    for (const control of controls) {
      const before = await shown();
      // A slider goes to whichever end is farther from its value.
      const towards = await control.evaluate(({ min, max, value }: HTMLInputElement) =>
        max ? (+value - +min > +max - +value ? -400 : 400) : undefined,
      );
      await dragBy(page, control, towards ?? 24, towards ? 0 : -24);
      await expect.poll(async () => (await shown()) !== before).toBe(true);
    }
  });
}

test("the arrow keys move a handle, and do not turn the page", async ({ page }) => {
  await page.goto(addressOf("01-pixels.md"));
  await expect(page.locator("figcaption")).toContainText("goes 16 across");
  for (let count = 0; count < 2; count++) await page.getByRole("button", { name: "From" }).press("ArrowRight");
  await expect(page.locator("figcaption")).toContainText("goes 15 across");
});

test("without WebAssembly, the still pictures show", async ({ page }) => {
  await page.addInitScript(() => Reflect.deleteProperty(globalThis, "WebAssembly"));
  await Promise.all([page.waitForEvent("console"), page.goto(addressOf("05-portals.md"))]);
  await expect(page.locator('main img[src$="live-05.png"]')).toHaveJSProperty("naturalWidth", 712);
  await page.goto("index.html");
  await expect(page.locator("#report")).toContainText("This is a still picture");
});

test("every link leads to a file of the site, and to a place in it", async ({ page, baseURL }) => {
  await page.goto("book/index.html");
  const { count, broken } = await page.evaluate(async (site) => {
    const ids = new Map<string, Set<string> | undefined>();
    const links = [
      { from: "", to: new URL("index.html", site) },
      { from: "", to: new URL("book/toc.html", site) },
    ];
    const broken = [];
    for (const { from, to } of links) {
      const file = to.origin + to.pathname;
      if (!ids.has(file)) {
        const response = file.startsWith(site) ? await fetch(file) : undefined;
        const text = file.endsWith(".html") ? await response?.text() : "";
        const parsed = new DOMParser().parseFromString(text ?? "", "text/html");
        ids.set(file, response?.ok ? new Set([...parsed.querySelectorAll("[id]")].map(({ id }) => id)) : undefined);
        for (const element of parsed.querySelectorAll("[href], [src]")) {
          const link = element.getAttribute("href") ?? element.getAttribute("src")!;
          // A reader may follow a citation to another site, but a page loads nothing from one.
          if (element.tagName !== "A" || !/^https?:/.test(link)) links.push({ from: file, to: new URL(link, file) });
        }
      }
      const [found, place] = [ids.get(file), decodeURIComponent(to.hash.slice(1))];
      if (!found || (place && !found.has(place))) broken.push(`${from} links to ${to.href}`);
    }
    return { count: ids.size, broken };
  }, baseURL!);
  expect(broken).toEqual([]);
  expect(count).toBeGreaterThan(150);
});
