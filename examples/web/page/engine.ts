// The page's end of the worker that runs finesine.

import { XzReadableStream } from "xz-decompress";

import { download } from "./dom.ts";
import type { Calls, FromWorker, ToWorker } from "./protocol.ts";

export class Engine {
  #module: WebAssembly.Module;
  #worker = this.#startWorker();
  /** The worker answers in order, so each answer is for the oldest of these. */
  #waiting: ((answer: FromWorker) => void)[] = [];

  private constructor(module: WebAssembly.Module) {
    this.#module = module;
  }

  /** It fails in a browser that has no WebAssembly with SIMD. */
  static async load(): Promise<Engine> {
    const response = await fetch(new URL("finesine.wasm.xz", import.meta.url));
    if (!response.ok || !response.body) throw new Error(`${response.url} cannot be fetched`);
    const unpacked = new Response(new XzReadableStream(response.body), {
      headers: { "Content-Type": "application/wasm" },
    });
    return new Engine(await WebAssembly.compileStreaming(unpacked));
  }

  /** It fails if the module crashes. The next call then goes to a new one, which has an empty scene. */
  async call<Type extends keyof Calls>(
    type: Type,
    fields: Calls[Type][0],
    files: ArrayBuffer[] = [],
  ): Promise<{ reply: Calls[Type][1]; picture?: ImageData }> {
    const message: ToWorker = { module: this.#module, json: JSON.stringify({ type, ...fields }), files };
    this.#worker.postMessage(message, files);
    const answer = await new Promise<FromWorker>((resolve) => this.#waiting.push(resolve));
    if (answer.json === undefined) throw new Error(`finesine stopped: ${answer.crash}`);
    if (answer.download) download(answer.download);
    const picture = answer.picture && new ImageData(answer.picture.rgba, answer.picture.width);
    return { reply: JSON.parse(answer.json) as Calls[Type][1], picture };
  }

  #startWorker(): Worker {
    const worker = new Worker(new URL("worker.js", import.meta.url), { type: "module" });
    worker.onmessage = ({ data }: MessageEvent<FromWorker>) => {
      if (data.crash === undefined) return this.#waiting.shift()?.(data);
      worker.terminate();
      this.#worker = this.#startWorker();
      this.#waiting.splice(0).forEach((resolve) => resolve(data));
    };
    return worker;
  }
}
