// What the page and the WebAssembly module say to each other. `src/lib.rs` and `src/input.rs` are the other side.

export type Pair = [number, number];

export type Input =
  | { type: "key"; code: string; down: boolean }
  | { type: "button"; right: boolean; down: boolean }
  | { type: "pointer"; at: Pair }
  | { type: "motion"; by: Pair }
  | { type: "wheel"; notches: number }
  | { type: "blur" }
  | { type: "view"; name: string }
  | { type: "switch"; name: string; value: string }
  | { type: "resolution"; size: number[] | null }
  | { type: "map"; name: string }
  | { type: "restart" };

export interface Choices {
  views: { name: string; about: string }[];
  switches: { name: string; values: string[]; meanings: string[] }[];
}

export type Loaded =
  | { inputs: string[]; warnings: string[]; maps: string[]; map: string | null; title: string | null }
  | { error: string; line: number | null };

export interface Status {
  pose: number[];
  capturesMouse: boolean;
  resolution: Pair | null;
  view: string | null;
  switches: Record<string, string>;
  story: string | null;
  /** Whether what each of these keys turns on and off is on. */
  toggles: Record<string, boolean>;
  /** The outcome of a change of map. */
  loaded: Loaded | null;
}

export interface Figure {
  handles: { label: string; at: Pair }[];
  sliders: { label: string; min: number; max: number; value: number; stops: string[] }[];
  caption: string;
}

/** For each type of request, its fields and its reply. */
export interface Calls {
  choices: [object, Choices];
  open: [{ names: string[] }, Loaded];
  edit: [{ text: string; names: string[]; restarts: boolean }, Loaded];
  frame: [{ input: Input[]; seconds: number; size: Pair }, Status];
  figure: [{ week: number; handles?: Pair[]; sliders?: number[] }, Figure];
  golden: [object, { name: string; found: string; expected: string }[]];
  time: [{ poses: number[][]; size: Pair; fps: number }, { firstFrameMs: number; frameMs: number[] }];
}

export interface ToWorker {
  module: WebAssembly.Module;
  json: string;
  files: ArrayBuffer[];
}

export interface FromWorker {
  json?: string;
  picture?: { rgba: Uint8ClampedArray<ArrayBuffer>; width: number };
  download?: File;
  /** Why the module stopped. It cannot be used again. */
  crash?: string;
}
