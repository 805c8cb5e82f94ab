// Nothing may destroy a text that the user has not agreed to lose.

import { deflateSync } from "node:zlib";

import type { Page } from "@playwright/test";

import { choose, editor, setText } from "./editor.ts";
import { expect, pick, test } from "./support.ts";

const EXAMPLE = "The built-in scene";

const status = (page: Page) => page.locator("#status");
const linkTo = (text: string) => `edit.html#scene=${deflateSync(text).toString("base64url")}`;

// These tests need no picture, and are much quicker without the engine.
test.beforeEach(({ context }) => context.route("**/finesine.wasm.xz", (route) => route.fulfill({ body: "" })));

async function openEditor(page: Page): Promise<Page> {
  await page.goto("edit.html");
  await editor(page).waitFor();
  return page;
}

const openTab = async (page: Page) => openEditor(await page.context().newPage());

async function append(page: Page, text: string): Promise<void> {
  await editor(page).press("ControlOrMeta+End");
  await page.keyboard.insertText(text);
}

/** The names of the user's texts in the menu, in alphabetical order. */
async function listed(page: Page): Promise<string[]> {
  await page.getByRole("button", { name: "Open…" }).click();
  const rows = await page.locator("#texts .choice").allInnerTexts();
  await page.keyboard.press("Escape");
  return rows.map((row) => row.split("\n")[0] ?? "").sort();
}

/** Does something that must make the page ask a question, answers it, and returns the question. */
async function answer(page: Page, reply: "accept" | "dismiss", action: () => Promise<unknown>): Promise<string> {
  const asked = page.waitForEvent("dialog");
  const done = action();
  const dialog = await asked;
  await dialog[reply]();
  await done;
  return `${dialog.type()}: ${dialog.message()}`;
}

async function deleteText(page: Page, name: string, reply: "accept" | "dismiss"): Promise<void> {
  await page.getByRole("button", { name: "Open…" }).click();
  await answer(page, reply, () => page.getByRole("button", { name: `Delete ${name}` }).click());
  await page.keyboard.press("Escape");
}

/** Writes to the site's storage before the editor has run. */
async function store(page: Page, values: Record<string, string>): Promise<void> {
  await page.goto("icon.svg");
  await page.evaluate((values) => Object.entries(values).forEach((entry) => localStorage.setItem(...entry)), values);
}

/** Fills the storage until the browser refuses one more character. */
function fillStorage(page: Page): Promise<void> {
  return page.evaluate(() => {
    let filler = "";
    for (let step = 1 << 23; step >= 1; step /= 2) {
      try {
        localStorage.setItem("filler", filler + "x".repeat(step));
        filler += "x".repeat(step);
      } catch {
        // The next step is smaller.
      }
    }
  });
}

test("choosing a scene in a second tab leaves the first tab's text", async ({ page }) => {
  await openEditor(page);
  await setText(page, "# Castle");
  const second = await openTab(page);
  await choose(second, "Examples", EXAMPLE);
  await expect(second.locator("#notice")).toHaveText("“Castle” is still among your texts, under Open.");
  await setText(second, "# Garden");

  await page.reload();
  await expect(editor(page)).toHaveText("# Castle");
  await second.reload();
  await expect(editor(second)).toHaveText("# Garden");
  expect(await listed(page)).toEqual(["Castle", "Garden"]);
});

test("two tabs that show one text each keep their own version", async ({ page }) => {
  await openEditor(page);
  await setText(page, "# Castle");
  // A duplicated tab starts with the history of the first.
  const second = await openTab(page);
  expect(await second.evaluate("history.state")).toEqual(await page.evaluate("history.state"));
  await setText(second, "# Garden");
  await expect(page.locator("#notice")).toContainText("each tab now has a copy");
  await page.reload();
  await expect(editor(page)).toHaveText("# Castle");

  await append(page, " keep");
  await append(second, " shed");
  await expect.poll(() => listed(page)).toEqual(["Castle keep", "Garden shed"]);
});

test("a tab that has missed another's change does not write over it", async ({ page }) => {
  await openEditor(page);
  await setText(page, "# Castle");
  // A page gets no events while it waits behind the Back button.
  await page.evaluate("onstorage = null");
  await append(await openTab(page), " gate");
  await expect.poll(() => listed(page)).toEqual(["Castle gate"]);
  await append(page, " keep");
  expect(await listed(page)).toEqual(["Castle gate", "Castle keep"]);
});

test("many changes of scene drop no text, make no copies, and cannot be undone into another text", async ({ page }) => {
  await openEditor(page);
  await setText(page, "# Castle\n");
  const names = ["Castle"];
  for (const letter of "abcdefghijkl") {
    await choose(page, "Examples", EXAMPLE);
    await setText(page, `# World ${letter}`);
    names.push(`World ${letter}`);
    await choose(page, "Your texts", "Castle");
    await append(page, letter);
  }
  expect(await listed(page)).toEqual(names);
  await expect(editor(page)).toHaveText("# Castleabcdefghijkl");
  await expect(page.locator("#texts small").first()).toContainText(String(new Date().getFullYear()));

  await choose(page, "Your texts", "World a");
  await editor(page).press("ControlOrMeta+z");
  await expect(editor(page)).toHaveText("# World a");
});

test("the arrow keys move through the menu, and only Enter opens a text", async ({ page }) => {
  await openEditor(page);
  await setText(page, "# Castle");
  await page.getByRole("button", { name: "Open…" }).press("ArrowDown");
  await page.keyboard.press("ArrowDown");
  await page.keyboard.press("ArrowDown");
  const example = page.locator("#examples button").nth(1);
  await expect(example).toBeFocused();
  await expect(page.locator(".cm-content")).toHaveText("# Castle");
  await page.keyboard.press("Enter");
  await expect(editor(page)).toContainText(`# ${await example.textContent()}`);
});

test("a link and a file become texts of their own, once each, and closing at once loses no key", async ({ page }) => {
  await openEditor(page);
  await setText(page, "# Castle");
  for (let round = 0; round < 2; round++) {
    await page.goto(linkTo("# Linked"));
    await expect(editor(page)).toHaveText("# Linked");
    await pick(page, ["scene.toml", "# Picked\r\nformat = 1\r\n"]);
    await expect(editor(page)).toContainText("# Picked");
    await expect(page.locator("#notice")).toContainText("“Linked” is still among your texts");
  }
  await editor(page).press("End");
  await page.keyboard.type(" up");
  await page.close();
  expect(await listed(await openTab(page))).toEqual(["Castle", "Linked", "Picked up"]);
});

for (const fault of ["full", "blocked"]) {
  test(`while the storage is ${fault}, all that would replace the text asks first`, async ({ page }) => {
    if (fault === "blocked") {
      await page.addInitScript(`Object.defineProperty(window, "localStorage", {
        get() { throw new DOMException("Access is denied", "SecurityError"); },
      })`);
    }
    await openEditor(page);
    if (fault === "full") await fillStorage(page);
    await editor(page).click();
    await setText(page, "# Castle");
    await expect(status(page)).toContainText(`not kept, because the browser's storage is ${fault}`);

    for (const action of [
      () => choose(page, "Examples", EXAMPLE),
      () => pick(page, ["scene.toml", "# Picked"]),
      () => page.goto(linkTo("# Linked")),
    ]) {
      expect(await answer(page, "dismiss", action)).toContain("could not keep your changes to “Castle”");
      await expect(editor(page)).toHaveText("# Castle");
    }
    for (const action of [() => page.evaluate("location.reload()"), () => page.close({ runBeforeUnload: true })]) {
      expect(await answer(page, "dismiss", action)).toContain("beforeunload");
      await expect(editor(page)).toHaveText("# Castle");
    }

    await answer(page, "accept", () => choose(page, "Examples", EXAMPLE));
    await expect(editor(page)).not.toContainText("# Castle");
  });
}

test("full storage keeps a text's last version, and deleting another makes room for the new one", async ({ page }) => {
  await openEditor(page);
  await setText(page, "# Garden");
  await choose(page, "Examples", EXAMPLE);
  await setText(page, "# Castle");
  await fillStorage(page);
  await append(page, " keep");
  await expect(status(page)).toContainText("not kept");
  expect(await listed(page)).toEqual(["Castle", "Garden"]);

  await deleteText(page, "Garden", "dismiss");
  expect(await listed(page)).toEqual(["Castle", "Garden"]);
  await deleteText(page, "Garden", "accept");
  await expect(status(page)).toHaveText("Kept in this browser as “Castle keep”.");
  await page.reload();
  expect(await listed(page)).toEqual(["Castle keep"]);
});

test("a deleted text stays in the tabs that show it, and a change keeps it again", async ({ page }) => {
  await openEditor(page);
  await setText(page, "# Castle");
  const second = await openTab(page);
  await deleteText(second, "Castle", "accept");
  await expect(status(page)).toContainText("not one of your texts");
  expect(await listed(second)).toEqual([]);
  await append(page, " keep");
  await expect.poll(() => listed(second)).toEqual(["Castle keep"]);
});

test("what is left of damaged values can be opened, and the other texts are unharmed", async ({ page }) => {
  await store(page, {
    "finesine.text.1": '{"text":"# Whole","changed":1700000000000}',
    "finesine.text.2": '{"text":"cut sho',
    "finesine.text.3": '{"text":"# Misdated","changed":"soon"}',
    "finesine.text.4": "null",
    "finesine.earlier": '["an old one","cut',
  });
  await openEditor(page);
  await expect(editor(page)).toHaveText("# Whole");
  expect(await listed(page)).toEqual(["Misdated", "Untitled", "Untitled", "Untitled", "Whole"]);
  await choose(page, "Your texts", "16 characters");
  await expect(editor(page)).toHaveText('{"text":"cut sho');
  await choose(page, "Your texts", "18 characters");
  await expect(editor(page)).toHaveText('["an old one","cut');
});

test.describe("what the first release stored", () => {
  const NAMES = ["Café", "Older", "Oldest"];
  const oldKeys = (page: Page) =>
    page.evaluate(() => ["finesine.text", "finesine.earlier"].filter((key) => key in localStorage));

  test.beforeEach(({ page }) =>
    store(page, { "finesine.text": '# Café\n"a"', "finesine.earlier": '["# Older\\n\\"b\\"","# Oldest\\n\\"c\\""]' }),
  );

  async function expectAllToOpen(page: Page): Promise<void> {
    await expect(editor(page)).toHaveText('# Café"a"');
    expect(await listed(page)).toEqual(NAMES);
    await choose(page, "Your texts", "Oldest");
    await expect(editor(page)).toHaveText('# Oldest"c"');
    await choose(page, "Your texts", "Older");
    await expect(editor(page)).toHaveText('# Older"b"');
  }

  test("its texts move to keys of their own", async ({ page }) => {
    await expectAllToOpen(await openEditor(page));
    expect(await oldKeys(page)).toEqual([]);
    await page.reload();
    expect(await listed(page)).toEqual(NAMES);
  });

  test("its texts open while the storage is full, and move once there is room", async ({ page }) => {
    await fillStorage(page);
    await expectAllToOpen(await openEditor(page));
    expect(await oldKeys(page)).toHaveLength(2);
    await deleteText(page, "Oldest", "accept");
    expect(await listed(page)).toEqual(["Café", "Older"]);

    await page.evaluate(() => localStorage.removeItem("filler"));
    await page.reload();
    expect(await listed(page)).toEqual(["Café", "Older"]);
    expect(await oldKeys(page)).toEqual([]);
  });

  test("its links open", async ({ page }) => {
    await page.goto("edit.html#scene=eJxTVghOPbwxv0i9WKGuPL8oJ6XOnistvyg3sUTBVsGQCwC5vQq5");
    await expect(editor(page)).toHaveText("# Señor's ~world~?format = 1");
    expect(await listed(page)).toEqual([...NAMES, "Señor's ~world~?"]);
  });
});
