// The editor's page: a scene's text beside its picture.

import { HighlightStyle, StreamLanguage, syntaxHighlighting } from "@codemirror/language";
import { toml } from "@codemirror/legacy-modes/mode/toml";
import { lintGutter, setDiagnostics } from "@codemirror/lint";
import { tags } from "@lezer/highlight";
import { EditorView, basicSetup } from "codemirror";

import { byId, create, download, messageOf } from "./dom.ts";
import { acceptFiles } from "./files.ts";
import * as texts from "./texts.ts";
import { Viewer } from "./viewer.ts";

/** How long typing must pause before the scene is loaded again. */
const PAUSE_MS = 200;

const scenes = (await (await fetch("scenes.json")).json()) as { title: string; text: string }[];
const menu = byId("scenes", HTMLSelectElement);
const notice = byId("notice", HTMLElement);
const viewer = await Viewer.create();

const colours = HighlightStyle.define([
  { tag: tags.comment, color: "var(--quiet)", fontStyle: "italic" },
  { tag: tags.string, color: "var(--string)" },
  { tag: tags.number, color: "var(--number)" },
  { tag: tags.atom, color: "var(--accent)", fontWeight: "bold" },
]);

let timer: number | undefined;
const editor = new EditorView({
  doc: texts.savedText() ?? scenes[0]?.text,
  parent: byId("editor", HTMLElement),
  extensions: [
    basicSetup,
    StreamLanguage.define(toml),
    syntaxHighlighting(colours),
    lintGutter(),
    EditorView.lineWrapping,
    EditorView.contentAttributes.of({ "aria-label": "The scene's text" }),
    EditorView.updateListener.of(({ docChanged }) => {
      if (!docChanged) return;
      keep(() => texts.saveText(currentText()));
      clearTimeout(timer);
      timer = window.setTimeout(() => void load(), PAUSE_MS);
    }),
  ],
});
const currentText = () => editor.state.doc.toString();

function keep(save: () => void): void {
  try {
    notice.replaceChildren();
    save();
  } catch (error) {
    notice.replaceChildren(`The browser will not keep this text, so download it: ${messageOf(error)}`);
  }
}

/** Whether the next text that loads is another scene, which is then shown from its start. */
let restarts = true;

async function load(names: string[] = [], files: ArrayBuffer[] = []): Promise<void> {
  clearTimeout(timer);
  if (!viewer) return;
  const [{ doc }, text] = [editor.state, currentText()];
  const loaded = await viewer.engine.call("edit", { text, names, restarts }, files).then(
    ({ reply }) => reply,
    (error) => ({ error: messageOf(error), line: null }),
  );
  // The text may have changed while the scene was loading.
  if (doc !== editor.state.doc) return;
  viewer.showLoaded(loaded);
  restarts &&= "error" in loaded;
  const marks = [];
  if ("error" in loaded && loaded.line !== null) {
    const { from, to } = doc.line(Math.min(loaded.line, doc.lines));
    marks.push({ from, to, severity: "error" as const, message: loaded.error.split("\n")[0] ?? "" });
  }
  editor.dispatch(setDiagnostics(editor.state, marks));
}

/** If the user has changed the text that this replaces, that stays in the menu. */
function replaceText(text: string): void {
  const old = currentText();
  editor.dispatch({
    changes: { from: 0, to: old.length, insert: text },
    selection: { anchor: 0 },
    scrollIntoView: true,
  });
  if (old !== text && !scenes.some((scene) => scene.text === old)) keep(() => texts.keepAsEarlier(old));
  restarts = true;
  fillMenu();
}

function fillMenu(): void {
  const earlier = texts
    .earlierTexts()
    .map((text, index) => ({ title: `Your earlier text ${index + 1}, of ${text.length} characters`, text }));
  const all = [...scenes, ...earlier];
  menu.replaceChildren(create("option", {}, "Open a scene…"), ...all.map(({ title }) => create("option", {}, title)));
  menu.onchange = () => {
    replaceText(all[menu.selectedIndex - 1]?.text ?? currentText());
    void load();
  };
}

async function openLink(): Promise<void> {
  try {
    const text = await texts.linkedText();
    if (text !== undefined) replaceText(text);
  } catch (error) {
    notice.replaceChildren(`error: ${messageOf(error)}`);
  }
  // Without this, reloading the page would undo the user's changes to the linked text.
  history.replaceState(null, "", location.pathname);
  await load();
}

byId("download", HTMLButtonElement).onclick = () => download(new File([currentText()], "scene.toml"));
byId("share", HTMLButtonElement).onclick = async () => {
  const value = await texts.linkTo(currentText());
  const link = create("input", { value, readOnly: true, ariaLabel: "The link to this scene" });
  const isCopied = await Promise.resolve(navigator.clipboard?.writeText(value)).then(
    () => isSecureContext,
    () => false,
  );
  notice.replaceChildren(
    isCopied ? "This link is copied. It holds the text, but no other file." : "Copy this link.",
    link,
  );
  link.select();
};

/** Unlike `Blob.text`, this also reads UTF-16. */
function decode(bytes: ArrayBuffer): Promise<string> {
  const reader = new FileReader();
  reader.readAsText(new Blob([bytes]));
  return new Promise((resolve) => (reader.onload = () => resolve(reader.result as string)));
}

const added = new Set<string>();
acceptFiles(async (names, files) => {
  const at = names.findIndex((name) => /\.toml$/i.test(name));
  if (files[at]) replaceText(await decode(files[at]));
  // The scene's text is at the top, so the paths of other files are counted from the folder that it was in.
  const folder = names[at]?.replace(/[^/]*$/, "") ?? "";
  const paths = names.map((name) => (name.startsWith(folder) ? name.slice(folder.length) : name));
  await load(paths, files);
  paths.filter((_, index) => index !== at).forEach((path) => added.add(path));
  const list = [...added].slice(-20).join(", ");
  if (list) notice.replaceChildren(`Added until the page is reloaded: ${list}`);
});

fillMenu();
onhashchange = () => void openLink();
await openLink();
void viewer?.run();
