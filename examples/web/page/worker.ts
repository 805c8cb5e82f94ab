// Runs the WebAssembly module on a thread of its own, so that loading a scene never freezes the page.
// `src/browser.rs` has the other halves of these imports and exports.

import type { FromWorker, ToWorker } from "./protocol.ts";

interface Exports {
  memory: WebAssembly.Memory;
  start(): void;
  add_argument(length: number): number;
  call(): void;
}

let exports: Promise<Exports> | undefined;
let memory: WebAssembly.Memory;
let result: FromWorker = {};

// A view is made anew each time, because the memory moves when it grows. An address arrives as a signed number.
const bytesAt = (address: number, length: number) => new Uint8ClampedArray(memory.buffer, address >>> 0, length);
const textAt = (address: number, length: number) => new TextDecoder().decode(bytesAt(address, length));

const host = {
  milliseconds: () => performance.now(),
  reply(address: number, length: number) {
    result.json = textAt(address, length);
  },
  show(address: number, width: number, height: number) {
    result.picture = { rgba: bytesAt(address, 4 * width * height).slice(), width };
  },
  download(name: number, nameLength: number, address: number, length: number) {
    result.download = new File([bytesAt(address, length)], textAt(name, nameLength));
  },
  report_panic(address: number, length: number) {
    result.crash = textAt(address, length);
  },
};

async function start(module: WebAssembly.Module): Promise<Exports> {
  const started = (await WebAssembly.instantiate(module, { host })).exports as unknown as Exports;
  memory = started.memory;
  started.start();
  return started;
}

onmessage = async ({ data }: MessageEvent<ToWorker>) => {
  try {
    const wasm = await (exports ??= start(data.module));
    for (const bytes of [new TextEncoder().encode(data.json), ...data.files.map((file) => new Uint8Array(file))]) {
      bytesAt(wasm.add_argument(bytes.length), bytes.length).set(bytes);
    }
    wasm.call();
  } catch (error) {
    result.crash ??= `it may have run out of memory (${String(error)})`;
  }
  postMessage(result, { transfer: result.picture ? [result.picture.rgba.buffer] : [] });
  result = {};
};
