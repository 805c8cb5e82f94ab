// Runs on every page of the book. It links to the rest of the site, labels tables for a phone, and makes
// a chapter's still figure live.

import { create, setText } from "./dom.ts";
import { Engine } from "./engine.ts";
import type { Pair } from "./protocol.ts";

/** The size of each of a figure's two panels, as in `figures/src/drawing.rs`. */
const [WIDTH, HEIGHT] = [352, 256];
const ARROWS: Record<string, Pair> = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/** A button over the first panel, which the pointer or the arrow keys move. It changes `at`. */
function handleFor(label: string, at: Pair, panel: HTMLElement, redraw: () => void): HTMLElement {
  const name = create("span", {}, label);
  const handle = create("button", { className: "handle" }, name);
  const place = () => {
    const [left, top] = [(100 * at[0]) / WIDTH, (100 * at[1]) / HEIGHT];
    Object.assign(handle.style, { left: `${left}%`, top: `${top}%` });
    // Near an edge, the label moves so that it stays inside the panel.
    name.style.translate = `${left < 15 ? 0 : left > 85 ? -100 : -50}% ${top > 90 ? -33 : 0}px`;
  };
  const moveTo = (x: number, y: number) => {
    [at[0], at[1]] = [Math.min(Math.max(x, 0), WIDTH - 1), Math.min(Math.max(y, 0), HEIGHT - 1)];
    place();
    redraw();
  };
  handle.onpointerdown = (event) => handle.setPointerCapture(event.pointerId);
  handle.onpointermove = (event) => {
    if (!handle.hasPointerCapture(event.pointerId)) return;
    const box = panel.getBoundingClientRect();
    moveTo(((event.clientX - box.x) * WIDTH) / box.width, ((event.clientY - box.y) * HEIGHT) / box.height);
  };
  handle.onkeydown = (event) => {
    const arrow = ARROWS[event.key];
    if (!arrow) return;
    // The book would otherwise turn the page.
    event.preventDefault();
    event.stopPropagation();
    moveTo(at[0] + 8 * arrow[0], at[1] + 8 * arrow[1]);
  };
  place();
  return handle;
}

async function makeLive(still: HTMLImageElement, week: number): Promise<void> {
  const engine = await Engine.load();
  const { reply: start } = await engine.call("figure", { week });
  const handles = start.handles.map(({ at }) => at);
  const sliders = start.sliders.map(({ label, min, max, value, stops }) => {
    const input = create("input", { type: "range", min: String(min), max: String(max), value: String(value) });
    const name = create("span");
    const showStop = () => setText(name, stops.length > 0 ? `${label}: ${stops[input.valueAsNumber]}` : label);
    input.oninput = () => {
      showStop();
      void redraw();
    };
    input.onkeydown = (event) => event.stopPropagation();
    input.style.maxWidth = stops.length > 0 ? `${4 * stops.length}rem` : "";
    showStop();
    return { input, label: create("label", {}, name, input) };
  });
  const canvases = [0, 1].map(() =>
    create("canvas", { width: WIDTH, height: HEIGHT, role: "img", ariaLabel: still.alt }),
  );
  const caption = create("figcaption", { ariaLive: "polite" });

  // A change that comes while a picture is being drawn is shown by the next one.
  let [isDrawing, isStale] = [false, false];
  async function redraw() {
    isStale = true;
    while (isStale && !isDrawing) {
      [isDrawing, isStale] = [true, false];
      const values = sliders.map(({ input }) => input.valueAsNumber);
      const drawn = engine.call("figure", { week, handles, sliders: values }).finally(() => (isDrawing = false));
      const { reply, picture } = await drawn;
      canvases.forEach((canvas, index) => {
        if (picture) canvas.getContext("2d")?.putImageData(picture, index * (WIDTH - picture.width), 0);
      });
      setText(caption, reply.caption);
    }
  }

  const panels = canvases.map((canvas) => create("div", { className: "panel" }, canvas));
  const first = panels[0];
  first?.append(...start.handles.map(({ label, at }) => handleFor(label, at, first, () => void redraw())));
  await redraw();
  const figure = create("figure", { className: "live" }, ...panels, ...sliders.map(({ label }) => label), caption);
  still.closest("p")?.replaceWith(figure);
}

const link = (page: string, name: string) => create("a", { href: new URL(page, import.meta.url).href }, name);
document.querySelector(".right-buttons")?.prepend(link("index.html", "Walk"), link("edit.html", "Edit"));

for (const table of document.querySelectorAll("table")) {
  const labels = [...table.querySelectorAll("th")].map((heading) => heading.innerText);
  table.classList.toggle("wide", labels.length > 2);
  table.querySelectorAll("td").forEach((cell) => (cell.dataset.label = labels[cell.cellIndex]));
}

const still = document.querySelector<HTMLImageElement>('img[src*="figures/live-"]');
// If the engine cannot run, the still picture stays.
if (still) await makeLive(still, Number(/live-(\d+)/.exec(still.src)?.[1])).catch(console.warn);
