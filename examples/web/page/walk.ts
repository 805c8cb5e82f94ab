// The front page: the viewer, with a button or a menu for each part of the X-ray.

import { byId, create, messageOf, setText } from "./dom.ts";
import { Engine } from "./engine.ts";
import { acceptFiles } from "./files.ts";
import type { Choices, Status } from "./protocol.ts";
import { Viewer } from "./viewer.ts";

const sentence = (text: string) => `${text.charAt(0).toUpperCase()}${text.slice(1)}.`;

/** Adds a button for each debug view, and returns a function that shows which one is chosen. */
function addViews(viewer: Viewer, views: Choices["views"]): (status: Status) => void {
  const all = [{ name: "picture", about: "the frame as it is drawn" }, ...views];
  const buttons = all.map(({ name, about }) =>
    create("button", { title: sentence(about), onclick: () => viewer.send({ type: "view", name }) }, name),
  );
  byId("views", HTMLElement).append(...buttons);
  return (status) => {
    const chosen = Math.max(
      all.findIndex(({ name }) => name === status.view),
      0,
    );
    buttons.forEach((button, index) => button.setAttribute("aria-pressed", String(index === chosen)));
    setText(byId("view-about", HTMLElement), buttons[chosen]?.title ?? "");
    byId("stepping", HTMLElement).hidden = !status.toggles.KeyO;
    byId("zooming", HTMLElement).hidden = !(status.toggles.Tab || status.view === "plan" || status.view === "nodes");
  };
}

/** Adds a menu for a switch, and returns a function that shows its position and what that means. */
function addSwitch(viewer: Viewer, { name, values, meanings }: Choices["switches"][number]): (status: Status) => void {
  const menu = create("select", { name }, ...values.map((value) => create("option", {}, value)));
  const meaning = create("small");
  menu.onchange = () => viewer.send({ type: "switch", name, value: menu.value });
  byId("switches", HTMLElement).append(create("label", {}, create("code", {}, name), menu, meaning));
  return (status) => {
    const value = status.switches[name] ?? "";
    viewer.follow(menu, value);
    setText(meaning, sentence(meanings[values.indexOf(value)] ?? ""));
  };
}

/** It runs in an engine of its own, so that the picture keeps moving. */
async function checkThisBrowser(): Promise<string> {
  const { reply: cases } = await (await Engine.load()).call("golden", {});
  const wrong = cases.filter(({ found, expected }) => found !== expected);
  if (wrong.length === 0) return `All ${cases.length} sets of checksums equal those of the native build.`;
  return wrong.map(({ name, found, expected }) => `${name} gave ${found}, and not ${expected}.`).join(" ");
}

const viewer = await Viewer.create();
if (viewer) {
  const open = async (names: string[], files: ArrayBuffer[]) => {
    viewer.showLoaded((await viewer.engine.call("open", { names }, files)).reply);
  };
  const { views, switches } = (await viewer.engine.call("choices", {})).reply;
  const controls = [addViews(viewer, views), ...switches.map((own) => addSwitch(viewer, own))];
  viewer.onStatus = (status) => controls.forEach((show) => show(status));
  acceptFiles(open);
  byId("built-in", HTMLButtonElement).onclick = () => void open([], []);

  const [check, outcome] = [byId("check", HTMLButtonElement), byId("checked", HTMLElement)];
  check.onclick = async () => {
    [check.disabled, outcome.textContent] = [true, "Drawing the test frames, which takes some seconds…"];
    outcome.textContent = await checkThisBrowser().catch(messageOf);
  };

  byId("picture", HTMLCanvasElement).focus({ preventScroll: true });
  await open([], []);
  void viewer.run();
}
