import { readFileSync } from "node:fs";
import { join } from "node:path";

import type { Page } from "@playwright/test";

import { choose, editor, setText } from "./editor.ts";
import { ROOT, expect, meanColour, pick, pose, test, visit } from "./support.ts";

const ROOM = "format = 1\n# <b>Café</b>\n[[room]]\noutline = [[0, 0], [384, 0], [384, 384], [0, 384]]\n";

const MENU_LENGTH = 14;

const colour = (page: Page) => meanColour(page.locator("#picture"));

test.beforeEach(({ page }) => visit(page, "edit.html"));

test("an edit shows and keeps the place, a mistake is marked at its line, and the text survives a reload", async ({
  page,
}) => {
  const start = await pose(page);
  await page.locator("#picture").press("ArrowLeft", { delay: 300 });
  await expect.poll(() => pose(page)).not.toEqual(start);
  await editor(page).click();
  await page.waitForTimeout(500);
  const place = await pose(page);
  await setText(page, `${ROOM}tint = "0000ff"\n`);
  await expect.poll(() => colour(page).then(([red = 0, , blue = 0]) => blue - red)).toBeGreaterThan(10);
  expect(await pose(page)).toEqual(place);

  const blue = await colour(page);
  await page.keyboard.type("ceilling = 96");
  await expect(page.locator("#report")).toContainText("error: scene.toml: line 6: ");
  await expect
    .poll(async () => (await page.locator(".cm-lintRange-error").allInnerTexts()).join(""))
    .toBe("ceilling = 96");
  expect(await colour(page)).toEqual(blue);

  await page.reload();
  await expect(editor(page)).toContainText("<b>Café</b>");
  await expect(page.locator("#report")).toContainText("line 6: ");
  await setText(page, ROOM);
  await expect(page.locator("#report")).toBeHidden();
  await expect(page.locator(".cm-lintRange-error")).toHaveCount(0);
});

test("every scene of the menu loads, and the text that one replaces is kept", async ({ page }) => {
  await setText(page, ROOM);
  const titles = await page.locator("#examples button").allTextContents();
  expect(titles.length).toBe(MENU_LENGTH);
  for (const label of titles.reverse()) {
    const before = await pose(page);
    await choose(page, "Examples", label);
    await expect.poll(() => pose(page), { message: label }).not.toEqual(before);
    await expect(page.locator("#report")).toBeHidden();
  }
  await choose(page, "Your texts", "<b>Café</b>");
  await expect(editor(page)).toContainText("Café");
});

test("the text can be downloaded, and shared as a link", async ({ page }) => {
  await setText(page, ROOM);
  const [download] = await Promise.all([page.waitForEvent("download"), page.getByText("Download").click()]);
  expect(readFileSync(await download.path(), "utf8")).toBe(ROOM);
  await page.getByText("Share a link").click();
  const link = await page.getByLabel("The link to this scene").inputValue();

  await choose(page, "Examples", "The built-in scene");
  await setText(page, "# Mine");
  await page.goto("index.html");
  await visit(page, link);
  await expect(editor(page)).toContainText("Café");
  await choose(page, "Your texts", "Mine");
  await expect(editor(page)).toHaveText("# Mine");
  await page.goto(link.slice(0, -9));
  await expect(page.locator("#notice")).toHaveText("error: the link's scene is cut short or damaged");
  await expect(editor(page)).toHaveText("# Mine");
});

test("a scene can name a file that was added", async ({ page }) => {
  await setText(page, `${ROOM}walls = "mine.png"\n`);
  await expect(page.locator("#report")).toContainText("line 5: ");
  await pick(page, ["mine.png", readFileSync(join(ROOT, "maps/textures/hedge.png"))]);
  await expect(page.locator("#notice")).toContainText("mine.png");
  await expect(page.locator("#report")).toBeHidden();
  await pick(page, ["other.toml", Buffer.from(`\ufeff${ROOM}# In UTF-16`, "utf16le")]);
  await expect(editor(page)).toContainText("# In UTF-16");
});
