// The steps that the editor's tests share.

import type { Page } from "@playwright/test";

export const editor = (page: Page) => page.getByRole("textbox", { name: "The scene's text" });

export async function setText(page: Page, text: string): Promise<void> {
  await editor(page).press("ControlOrMeta+a");
  await page.keyboard.insertText(text);
}

/** Opens a text from the menu. */
export async function choose(page: Page, list: "Your texts" | "Examples", name: string): Promise<void> {
  await page.getByRole("button", { name: "Open…" }).click();
  await page.getByRole("list", { name: list }).locator(".choice", { hasText: name }).click();
}
