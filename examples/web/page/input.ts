// Passes the keyboard, the mouse and the touch screen on to the viewer, which decides what they do.

import type { Input, Pair } from "./protocol.ts";

type Send = (...input: Input[]) => void;

const click = (right: boolean): Input[] => [true, false].map((down) => ({ type: "button", right, down }));

export function listen(canvas: HTMLCanvasElement, send: Send): void {
  const isCaptured = () => document.pointerLockElement === canvas;

  canvas.onkeydown = canvas.onkeyup = (event) => {
    const down = event.type === "keydown";
    // The browser keeps its shortcuts. It also keeps Tab, so that the keyboard can always leave the picture.
    const isShortcut = event.ctrlKey || event.metaKey || event.altKey || /^(F\d+|Escape)$/.test(event.code);
    if (down && (isShortcut || (event.code === "Tab" && !isCaptured()))) return;
    // Shift stays down for as long as either of its keys is held.
    if (!down && event.key === "Shift" && event.shiftKey) return;
    event.preventDefault();
    send({ type: "key", code: event.code, down });
  };
  canvas.onblur = document.onpointerlockerror = () => send({ type: "blur" });
  document.onpointerlockchange = () => {
    if (!isCaptured()) send({ type: "blur" });
  };

  canvas.onpointerdown = canvas.onpointerup = (event) => {
    const down = event.type === "pointerdown";
    if (event.button !== 0 && event.button !== 2) return;
    if (down && !isCaptured()) canvas.setPointerCapture(event.pointerId);
    // A finger cannot be captured, so it counts as the right button: a drag looks round, and a tap explains a pixel.
    const right = event.button === 2 || event.pointerType !== "mouse";
    send({ type: "pointer", at: positionIn(canvas, event) }, { type: "button", right, down });
  };
  canvas.onpointercancel = () => send({ type: "blur" });
  canvas.onpointermove = (event) => {
    if (isCaptured()) send({ type: "motion", by: [event.movementX, event.movementY] });
    else send({ type: "pointer", at: positionIn(canvas, event) });
  };
  canvas.oncontextmenu = (event) => event.preventDefault();
  // The wheel scrolls the page, unless the picture has been clicked.
  let hasWheel = false;
  canvas.onclick = () => (hasWheel = true);
  canvas.onpointerleave = () => (hasWheel = false);
  canvas.onwheel = (event) => {
    if (!hasWheel && !isCaptured()) return;
    event.preventDefault();
    send({ type: "wheel", notches: -event.deltaY / 100 });
  };

  for (const button of document.querySelectorAll<HTMLButtonElement>("button[data-key]")) {
    const key = (down: boolean): Input => ({ type: "key", code: button.dataset.key ?? "", down });
    // A press with the pointer holds the key, and leaves the focus on the picture. One from the keyboard taps it.
    button.onpointerdown = (event) => {
      event.preventDefault();
      button.setPointerCapture(event.pointerId);
      canvas.focus({ preventScroll: true });
      if (button.classList.contains("held")) send(key(true));
    };
    button.onlostpointercapture = () => send(key(false));
    button.onclick = (event) => {
      if (event.detail === 0 || !button.classList.contains("held")) send(key(true), key(false));
    };
    button.oncontextmenu = (event) => event.preventDefault();
  }
  document.getElementById("explain")?.addEventListener("click", () => {
    send({ type: "pointer", at: [canvas.width / 2, canvas.height / 2] }, ...click(true));
  });
}

/** In the canvas's own pixels. The picture keeps its shape, so it may not fill the element. */
function positionIn(canvas: HTMLCanvasElement, event: MouseEvent): Pair {
  const box = canvas.getBoundingClientRect();
  const scale = Math.min(box.width / canvas.width, box.height / canvas.height);
  return [
    canvas.width / 2 + (event.clientX - box.x - box.width / 2) / scale,
    canvas.height / 2 + (event.clientY - box.y - box.height / 2) / scale,
  ];
}
