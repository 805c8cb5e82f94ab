import { cpSync, mkdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";

import type { Page } from "@playwright/test";

import { FREEDOOM, ROOT, drop, expect, meanColour, pick, pose, test, visit } from "./support.ts";

const picture = (page: Page) => page.locator("#picture");
const button = (page: Page, name: string | RegExp) => page.getByRole("button", { name, exact: true });
const model = (name: string) => join(ROOT, "models", name);

test.describe("on a desktop", () => {
  test.beforeEach(({ page }) => visit(page, "index.html"));

  test("the golden checksums equal the native ones", async ({ page }) => {
    await button(page, "Check this browser").click();
    await expect(page.locator("#checked")).not.toContainText("Drawing", { timeout: 170_000 });
    await expect(page.locator("#checked")).toHaveText("All 9 sets of checksums equal those of the native build.");
  });

  test("a click captures the mouse, which then turns the view", async ({ page }) => {
    const [, , , yaw = 0] = await pose(page);
    await page.mouse.click(400, 300);
    await page.waitForFunction(() => document.pointerLockElement !== null);
    await page.mouse.move(700, 300, { steps: 3 });
    await expect.poll(async () => (await pose(page))[3]).toBe(yaw - 30);
    // A right click explains a pixel, which frees the mouse.
    await page.mouse.click(700, 300, { button: "right" });
    await expect(page.locator("#story")).toContainText("320,200");
    await page.waitForFunction(() => document.pointerLockElement === null);
  });

  test("the keyboard walks at once, and can leave the picture for the buttons", async ({ page }) => {
    const [, y = 0] = await pose(page);
    await page.keyboard.down("KeyW");
    await expect.poll(async () => (await pose(page))[1]).toBeGreaterThan(y + 20);
    await page.keyboard.up("KeyW");
    await page.keyboard.press("KeyV");
    await expect(button(page, "depth")).toHaveAttribute("aria-pressed", "true");
    for (let count = 0; count < 4; count++) await page.keyboard.press("Tab");
    await page.keyboard.press("Enter");
    await expect(button(page, "Fly")).toHaveAttribute("aria-pressed", "true");
  });

  test("each view, each tool and a switch has a button that works", async ({ page }) => {
    for (const view of (await page.locator("#views button").all()).reverse()) {
      const before = await meanColour(picture(page));
      await view.click();
      await expect(view).toHaveAttribute("aria-pressed", "true");
      await expect.poll(() => meanColour(picture(page))).not.toEqual(before);
    }
    await page.getByText("Switches: old").click();
    for (const name of ["Step O", "Freeze Z", "Times T", "Automap", "Compare side by side I"]) {
      for (const isOn of ["true", "false"]) {
        await button(page, name).click();
        await expect(button(page, name)).toHaveAttribute("aria-pressed", isOn);
      }
    }
    await page.locator("select[name=textures]").selectOption("affine");
    await expect(page.locator("#switches")).toContainText("Textures on triangles ignore perspective.");
    await button(page, "Explain").click();
    await expect(page.locator("#story")).toContainText("shade");
  });

  test("it has a choice of resolution, fullscreen and screenshots", async ({ page }) => {
    await page.getByLabel("Resolution").selectOption("1280,800");
    await expect(picture(page)).toHaveAttribute("width", "1280");
    const [download] = await Promise.all([page.waitForEvent("download"), button(page, "Screenshot").click()]);
    const png = readFileSync(await download.path());
    expect([png.toString("latin1", 1, 4), png.readUInt32BE(16), png.readUInt32BE(20)]).toEqual(["PNG", 1280, 800]);
    await button(page, "Fullscreen").click();
    await page.waitForFunction(() => document.fullscreenElement?.id === "stage");
  });

  test("a dropped WAD shows, and its maps can be chosen", async ({ page }) => {
    const before = await meanColour(picture(page));
    await drop(page, FREEDOOM);
    await expect(page.locator("#scene-name")).toContainText("freedoom1.wad E1M1");
    await expect.poll(() => pose(page)).toEqual([-160, 304, 41, 0, 0]);
    expect(await meanColour(picture(page))).not.toEqual(before);
    await picture(page).press("KeyN");
    await expect(page.locator("#maps")).toHaveValue("E1M2");
    await page.locator("#maps").selectOption("E4M1");
    await expect(page.locator("#scene-name")).toContainText("E4M1");
    // A patch WAD with no lumps goes over the base WAD that was dropped before.
    await pick(page, ["patch.wad", "PWAD\0\0\0\0\x0c\0\0\0"]);
    await expect(page.locator("#scene-name")).toContainText("freedoom1.wad + patch.wad E1M1");
  });

  test("a dropped OBJ shows, and gets its pictures whenever they come", async ({ page }, { outputDir }) => {
    const blueness = async () => (await meanColour(picture(page)))[2] ?? 0;
    await drop(page, model("urn.obj"));
    await expect(page.locator("#report")).toContainText("materials.mtl");
    await expect(page.locator("#scene-name")).toHaveText("urn.obj");
    await expect.poll(async () => (await pose(page))[3]).toBe(120);
    const bare = await blueness();
    await drop(page, model("materials.mtl"), model("urn.png"));
    await expect(page.locator("#report")).toBeHidden();
    // Without its picture the urn is light grey. With it, it is red and nearly black.
    await expect.poll(blueness).toBeLessThan(bare - 10);
    const textured = await meanColour(picture(page));

    await pick(page, model("oak.vox"));
    await expect.poll(() => meanColour(picture(page))).not.toEqual(textured);
    const folder = join(outputDir, "My urn");
    mkdirSync(join(folder, "textures"), { recursive: true });
    for (const name of ["urn.obj", "materials.mtl"]) cpSync(model(name), join(folder, name));
    cpSync(model("urn.png"), join(folder, "textures/urn.png"));
    await drop(page, folder);
    await expect(page.locator("#scene-name")).toHaveText("My urn/urn.obj");
    await expect.poll(() => meanColour(picture(page))).toEqual(textured);
  });

  test("a glTF with Draco and WebP shows", async ({ page }) => {
    const read = (name: string) => readFileSync(join(ROOT, "tests/all/compressed", name));
    const uri = (bytes: Buffer) => `data:;base64,${bytes.toString("base64")}`;
    const draco = read("edgebreaker.drc");
    const attributes = { POSITION: 0, TEXCOORD_0: 2 };
    const extensions = { KHR_draco_mesh_compression: { bufferView: 0, attributes } };
    const gltf = {
      asset: { version: "2.0" },
      nodes: [{ mesh: 0 }],
      meshes: [{ primitives: [{ attributes, indices: 1, material: 0, extensions }] }],
      materials: [{ pbrMetallicRoughness: { baseColorTexture: { index: 0 } } }],
      textures: [{ extensions: { EXT_texture_webp: { source: 0 } } }],
      images: [{ uri: uri(read("lossy.webp")) }],
      accessors: [
        { componentType: 5126, count: 25, type: "VEC3" },
        { componentType: 5123, count: 96, type: "SCALAR" },
        { componentType: 5126, count: 25, type: "VEC2" },
      ],
      bufferViews: [{ buffer: 0, byteLength: draco.length }],
      buffers: [{ uri: uri(draco), byteLength: draco.length }],
    };
    await pick(page, ["square.gltf", JSON.stringify(gltf)]);
    await expect(page.locator("#scene-name")).toHaveText("square.gltf");
    // A picture that could not be read would be a warning.
    await expect(page.locator("#report")).toBeHidden();
  });

  test("the files that a scene lacks can be added one by one", async ({ page }) => {
    const props = ["oak", "tower"].map((name) => `[[prop]]\nmodel = "${name}.vox"\nat = [0, 0, 0]\n`);
    await pick(page, ["mine.toml", `format = 1\n${props.join("")}`]);
    for (const name of ["oak.vox", "tower.vox"]) {
      await expect(page.locator("#report")).toContainText(name);
      await pick(page, model(name));
    }
    await expect(page.locator("#scene-name")).toHaveText("mine.toml");
  });

  test("a bad file gets a message in which its name is only text, and the page goes on", async ({ page }) => {
    await pick(page, ["<img src=x>.obj", "v 0 0 0\nf 1 2 3\n"]);
    await expect(page.locator("#report")).toContainText("error: <img src=x>.obj: line 2: ");
    await expect(page.locator("#report")).toBeInViewport();
    await pick(page, ["notes.txt", "Hello"]);
    await expect(page.locator("#report")).toContainText("error: notes.txt: unknown kind of file");
    const before = await pose(page);
    await picture(page).focus();
    await page.keyboard.down("ArrowLeft");
    await expect.poll(() => pose(page)).not.toEqual(before);
  });
});

test.describe("on a phone", () => {
  test.use({ viewport: { width: 390, height: 844 }, hasTouch: true, isMobile: true });

  test("one finger walks while another looks round, and a tap explains a pixel", async ({ page }) => {
    await visit(page, "index.html");
    const [[x, , , yaw = 0], screen] = [await pose(page), await page.context().newCDPSession(page)];
    const [pad, view] = [(await button(page, "Forwards").boundingBox())!, (await picture(page).boundingBox())!];
    const fingers = (across: number) => [
      { id: 1, x: pad.x + 9, y: pad.y + 9 },
      { id: 2, x: across, y: view.y + 99 },
    ];
    await screen.send("Input.dispatchTouchEvent", { type: "touchStart", touchPoints: fingers(100) });
    await screen.send("Input.dispatchTouchEvent", { type: "touchMove", touchPoints: fingers(160) });
    await expect.poll(async () => (await pose(page))[3]).toBeLessThan(yaw - 20);
    await expect.poll(async () => (await pose(page))[0]).not.toBe(x);
    await screen.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
    await button(page, "Back to the start").tap();
    await expect(async () => {
      await picture(page).tap();
      await expect(page.locator("#story")).toContainText("shade", { timeout: 5000 });
    }).toPass();
  });

  for (const address of ["index.html", "edit.html", "book/index.html", "book/docs/course/05-portals.html"]) {
    test(`${address} is no wider than the screen`, async ({ page }) => {
      await page.goto(address, { waitUntil: "networkidle" });
      expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(390);
    });
  }
});

test("the front page is at most 2 MB, even from a server that compresses nothing", async ({ page }) => {
  const paths: string[] = [];
  page.on("request", (request) => request.url().startsWith("http") && paths.push(new URL(request.url()).pathname));
  await visit(page, "index.html");
  const total = paths.reduce((sum, path) => sum + statSync(join(ROOT, "target", path)).size, 0);
  expect(total).toBeGreaterThan(1e6);
  expect(total).toBeLessThanOrEqual(2e6);
});
