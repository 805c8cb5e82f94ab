// What all the tests need. Each one fails if its page logs an error, or asks anything of another host.

import { readFileSync } from "node:fs";
import { basename, join } from "node:path";

import { type Locator, type Page, test as base, expect } from "@playwright/test";

export { expect };

export const ROOT = join(import.meta.dirname, "../../..");
export const FREEDOOM = join(process.env.DOOMWADDIR ?? "/usr/share/games/doom", "freedoom1.wad");

export const test = base.extend({
  page: async ({ page, baseURL }, use) => {
    const faults: string[] = [];
    page.on("console", (message) => message.type() === "error" && faults.push(message.text()));
    page.on("pageerror", (error) => faults.push(error.message));
    page.on("request", (request) => {
      const isOurs = request.url().startsWith(baseURL ?? "") && request.method() === "GET";
      if (!isOurs && !/^(blob|data):/.test(request.url())) faults.push(`a request for ${request.url()}`);
    });
    await use(page);
    expect(faults).toEqual([]);
  },
});

/** Opens a page that has the viewer, and waits for its first frame. */
export async function visit(page: Page, address: string): Promise<void> {
  await page.goto(address);
  await page.locator(".running").waitFor();
}

/** The camera's x, y, z, yaw and pitch. */
export const pose = async (page: Page) => (await page.locator("#pose").innerText()).split(",").map(Number);

/** The mean red, green and blue of the middle of a canvas, which leaves out the viewer's text. */
export function meanColour(canvas: Locator): Promise<number[]> {
  return canvas.evaluate((own: HTMLCanvasElement) => {
    const { data } = own.getContext("2d")!.getImageData(own.width / 4, own.height / 4, own.width / 2, own.height / 2);
    const sum = (channel: number) => data.reduce((total, value, at) => total + (at % 4 === channel ? value : 0), 0);
    return [0, 1, 2].map((channel) => Math.round((4 * sum(channel)) / data.length));
  });
}

/** Drops files of the disk on the page, as the browser does when a user lets go of them. */
export async function drop(page: Page, ...files: string[]): Promise<void> {
  const browser = await page.context().newCDPSession(page);
  for (const type of ["dragEnter", "dragOver", "drop"] as const) {
    await browser.send("Input.dispatchDragEvent", {
      type,
      x: 300,
      y: 300,
      data: { items: [], files, dragOperationsMask: 1 },
    });
  }
}

/** Picks files with the page's button. A file is a path, or a name and its contents. */
export async function pick(page: Page, ...files: (string | [string, string | Buffer])[]): Promise<void> {
  const [chooser] = await Promise.all([page.waitForEvent("filechooser"), page.locator("#pick").click()]);
  const named = files.map((file) =>
    typeof file === "string" ? ([basename(file), readFileSync(file)] as const) : file,
  );
  await chooser.setFiles(named.map(([name, bytes]) => ({ name, mimeType: "", buffer: Buffer.from(bytes) })));
}

export async function dragBy(page: Page, element: Locator, right: number, down: number): Promise<void> {
  await element.scrollIntoViewIfNeeded();
  const box = (await element.boundingBox())!;
  const [x, y] = [box.x + box.width / 2, box.y + box.height / 2];
  await page.mouse.move(x, y);
  await page.mouse.down();
  await page.mouse.move(x + right, y + down, { steps: 4 });
  await page.mouse.up();
}
