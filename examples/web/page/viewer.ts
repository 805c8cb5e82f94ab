// The picture and the controls in `viewer.html`. Each frame sends the input to the engine, and shows what comes back.

import { byId, create, messageOf, setText } from "./dom.ts";
import { Engine } from "./engine.ts";
import { listen } from "./input.ts";
import type { Input, Loaded, Pair, Status } from "./protocol.ts";

const canvas = byId("picture", HTMLCanvasElement);
const stage = byId("stage", HTMLElement);
const resolutions = byId("resolution", HTMLSelectElement);
const maps = byId("maps", HTMLSelectElement);

/** The most pixels across that the full resolution has. A phone's screen can have far more than it can draw. */
const MAX_WIDTH = 1920;

/** Shows some lines of text under the picture. */
export function report(text: string, isError = false): void {
  const box = byId("report", HTMLElement);
  setText(box, text);
  box.classList.toggle("error", isError);
}

export class Viewer {
  onStatus?: (status: Status) => void;
  #input: Input[] = [];
  #capturesMouse = false;

  private constructor(readonly engine: Engine) {
    listen(canvas, this.send);
    resolutions.onchange = () => {
      this.send({ type: "resolution", size: resolutions.value ? resolutions.value.split(",").map(Number) : null });
    };
    resolutions.dispatchEvent(new Event("change"));
    maps.onchange = () => this.send({ type: "map", name: maps.value });
    byId("restart", HTMLButtonElement).onclick = () => this.send({ type: "restart" });
    const fullscreen = byId("fullscreen", HTMLButtonElement);
    fullscreen.hidden = !document.fullscreenEnabled;
    byId("leave", HTMLButtonElement).onclick = () => void document.exitFullscreen();
    fullscreen.onclick = () => void stage.requestFullscreen().then(() => canvas.focus());
  }

  /** Where the engine cannot run, it says so and returns nothing. The still picture stays. */
  static async create(): Promise<Viewer | undefined> {
    try {
      return new Viewer(await Engine.load());
    } catch (error) {
      report(
        `This is a still picture, because the engine cannot start. It needs WebAssembly with SIMD.\n${messageOf(error)}`,
        true,
      );
      return undefined;
    }
  }

  send = (...input: Input[]): void => void this.#input.push(...input);

  /** Shows the outcome of loading a scene, with the messages that the command line prints. */
  showLoaded(loaded: Loaded): void {
    if ("error" in loaded) return report(`error: ${loaded.error}`, true);
    report(loaded.warnings.map((warning) => `warning: ${warning}`).join("\n"));
    maps.replaceChildren(...loaded.maps.map((name) => create("option", { selected: name === loaded.map }, name)));
    maps.closest("label")?.toggleAttribute("hidden", loaded.maps.length < 2);
    const map = [loaded.map, loaded.title].filter(Boolean).join(": ");
    setText(byId("scene-name", HTMLElement), [loaded.inputs.join(" + ") || "The built-in scene", map].join(" "));
  }

  /** Draws frames for as long as the page is open. */
  async run(): Promise<never> {
    for (let before = performance.now(); ;) {
      const now = performance.now();
      const drawn = this.#frame((now - before) / 1000).catch((error) => report(messageOf(error), true));
      before = now;
      await Promise.all([drawn, new Promise(requestAnimationFrame)]);
    }
  }

  async #frame(seconds: number): Promise<void> {
    const scale = Math.min(devicePixelRatio, MAX_WIDTH / Math.max(canvas.clientWidth, canvas.clientHeight));
    const size = [canvas.clientWidth, canvas.clientHeight].map((side) =>
      Math.max(Math.round(side * scale), 64),
    ) as Pair;
    const { reply, picture } = await this.engine.call("frame", { input: this.#input.splice(0), seconds, size });
    if (picture) {
      if (canvas.width !== picture.width || canvas.height !== picture.height) {
        [canvas.width, canvas.height] = [picture.width, picture.height];
      }
      canvas.getContext("2d", { alpha: false })?.putImageData(picture, 0, 0);
      stage.classList.add("running");
    }
    this.#showStatus(reply);
    this.onStatus?.(reply);
  }

  #showStatus(status: Status): void {
    if (status.capturesMouse !== this.#capturesMouse) {
      // A refusal also comes as an event, which `listen` passes on.
      if (status.capturesMouse) Promise.resolve(canvas.requestPointerLock()).catch(() => undefined);
      else document.exitPointerLock();
      this.#capturesMouse = status.capturesMouse;
    }
    if (status.loaded) this.showLoaded(status.loaded);
    this.follow(resolutions, status.resolution?.join() ?? "");
    for (const [code, isOn] of Object.entries(status.toggles)) {
      document.querySelector(`[data-key="${code}"]`)?.setAttribute("aria-pressed", String(isOn));
    }
    setText(byId("story", HTMLElement), status.story ?? "");
    setText(byId("pose", HTMLElement), status.pose.map(Math.round).join(","));
  }

  /** Makes a menu show a value when that changes, as it does when a key is pressed. A menu that is open is left alone. */
  follow(menu: HTMLSelectElement, value: string): void {
    if (menu.dataset.shown !== value) menu.value = menu.dataset.shown = value;
  }
}
