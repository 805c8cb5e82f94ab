// The editor's page: a scene's text beside its picture.

import { HighlightStyle, StreamLanguage, syntaxHighlighting } from "@codemirror/language";
import { toml } from "@codemirror/legacy-modes/mode/toml";
import { lintGutter, setDiagnostics } from "@codemirror/lint";
import { EditorState } from "@codemirror/state";
import { tags } from "@lezer/highlight";
import { EditorView, basicSetup } from "codemirror";

import { byId, create, download, messageOf } from "./dom.ts";
import { Draft } from "./draft.ts";
import { acceptFiles } from "./files.ts";
import { linkTo, linkedText } from "./links.ts";
import { type Example, Menu } from "./menu.ts";
import * as texts from "./texts.ts";
import { Viewer } from "./viewer.ts";

/** How long typing must pause before the scene is loaded again. */
const PAUSE_MS = 200;

const examples = (await (await fetch("scenes.json")).json()) as Example[];
const notice = byId("notice", HTMLElement);
const viewer = await Viewer.create();

const colours = HighlightStyle.define([
  { tag: tags.comment, color: "var(--quiet)", fontStyle: "italic" },
  { tag: tags.string, color: "var(--string)" },
  { tag: tags.number, color: "var(--number)" },
  { tag: tags.atom, color: "var(--accent)", fontWeight: "bold" },
]);

let timer: number | undefined;
const extensions = [
  basicSetup,
  StreamLanguage.define(toml),
  syntaxHighlighting(colours),
  lintGutter(),
  EditorView.lineWrapping,
  EditorView.contentAttributes.of({ "aria-label": "The scene's text" }),
  EditorView.updateListener.of(({ docChanged, state }) => {
    if (!docChanged) return;
    notice.replaceChildren();
    draft.change(state.doc.toString());
    clearTimeout(timer);
    timer = window.setTimeout(() => void load(), PAUSE_MS);
  }),
];

texts.migrate();
let draft = Draft.restore() ?? Draft.ofExample(examples[0]?.text ?? "");
draft.keep();
const editor = new EditorView({ doc: draft.text, parent: byId("editor", HTMLElement), extensions });

/** Whether the next text that loads is another scene, which is then shown from its start. */
let restarts = true;

async function load(names: string[] = [], files: ArrayBuffer[] = []): Promise<void> {
  clearTimeout(timer);
  if (!viewer) return;
  const { doc } = editor.state;
  const loaded = await viewer.engine.call("edit", { text: draft.text, names, restarts }, files).then(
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

/** Shows another text in the editor. Returns false if that would lose the open one, and the user declines. */
function open(next: Draft): boolean {
  const name = texts.nameOf(draft.text);
  const isKept = draft.keep();
  const question = `The browser could not keep your changes to “${name}”. Discard them? To download them first, cancel.`;
  if (!isKept && !confirm(question)) return false;

  const hasLeftStoredText = isKept && draft.key !== undefined && draft.text !== next.text;
  notice.replaceChildren(hasLeftStoredText ? `“${name}” is still among your texts, under Open.` : "");
  draft = next;
  draft.keep();
  // A new state has a new history, so that Undo cannot write one text over another.
  editor.setState(EditorState.create({ doc: draft.text, extensions }));
  editor.dispatch({ scrollIntoView: true });
  restarts = true;
  return true;
}

const menu = new Menu(examples, {
  openExample(text) {
    if (open(Draft.ofExample(text))) void load();
  },
  openStored(stored) {
    if (open(Draft.ofStored(stored))) void load();
  },
  remove(stored) {
    texts.remove(stored);
    notice.replaceChildren();
    if (draft.isStoredAs(stored)) draft.forget();
    // There may be room for the open text now.
    draft.keep();
  },
});

// This event tells of a change that another tab has made.
onstorage = ({ key, newValue }) => {
  if (key === draft.key && newValue === null) draft.forget();
  const keyBefore = draft.key;
  draft.keep();
  if (key === keyBefore && draft.key !== keyBefore) {
    notice.replaceChildren("Another tab has changed this text, so each tab now has a copy of its own.");
  }
  menu.refresh();
};

onbeforeunload = (event) => {
  // This makes the browser ask before it closes or reloads the page.
  if (!draft.keep()) event.preventDefault();
};

async function openLink(): Promise<void> {
  try {
    const text = await linkedText();
    if (text !== undefined) open(Draft.ofImported(text));
  } catch (error) {
    notice.replaceChildren(`error: ${messageOf(error)}`);
  }
  // Without this, reloading the page would open the linked text again, in place of the user's changes to it.
  history.replaceState(history.state, "", location.pathname);
  await load();
}

byId("download", HTMLButtonElement).onclick = () => download(new File([draft.text], "scene.toml"));
byId("share", HTMLButtonElement).onclick = async () => {
  const value = await linkTo(draft.text);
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
  if (files[at]) {
    const text = await decode(files[at]);
    if (!open(Draft.ofImported(text))) return load();
  }
  const whereTheTextWent = files[at] ? notice.textContent : "";
  // The scene's text is at the top, so the paths of other files are counted from the folder that it was in.
  const folder = names[at]?.replace(/[^/]*$/, "") ?? "";
  const paths = names.map((name) => (name.startsWith(folder) ? name.slice(folder.length) : name));
  await load(paths, files);
  paths.filter((_, index) => index !== at).forEach((path) => added.add(path));
  const list = [...added].slice(-20).join(", ");
  if (list) notice.replaceChildren(`${whereTheTextWent} Added until the page is reloaded: ${list}`);
});

onhashchange = () => void openLink();
await openLink();
void viewer?.run();
