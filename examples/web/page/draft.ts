// The text that is open in this tab, and whether it is safe.
//
// Every change is stored at once. Where the browser cannot store it, the user is asked before anything replaces it.

import { byId, setText } from "./dom.ts";
import * as texts from "./texts.ts";
import type { StoredText } from "./texts.ts";

/** What a tab's history remembers across a reload: the key of a stored text, or else an example. */
type Remembered = { key?: string; example?: string } | null;

const status = byId("status", HTMLElement);

export class Draft {
  /** The text as the editor shows it. */
  #text: string;
  /** The last version that this tab read from the storage or wrote to it. */
  #stored?: StoredText;
  /** A text that needs no storing until it is changed: an example, or one that the user has deleted. */
  #disposable?: string;

  private constructor(text: string, stored?: StoredText, disposable?: string) {
    this.#text = text;
    this.#stored = stored;
    this.#disposable = disposable;
  }

  static ofExample(text: string): Draft {
    return new Draft(text, undefined, text);
  }

  static ofStored(stored: StoredText): Draft {
    return new Draft(stored.text, stored);
  }

  /** A text from a link or a file. Opening the same one twice stores it once. */
  static ofImported(text: string): Draft {
    // The editor ends every line in this way.
    const normalised = text.replace(/\r\n?/g, "\n");
    const stored = texts.list().find((stored) => stored.text === normalised);
    return new Draft(normalised, stored);
  }

  /** What this tab showed before it was reloaded, or else the text that was changed last. */
  static restore(): Draft | undefined {
    const remembered = history.state as Remembered;
    if (remembered?.example !== undefined) return Draft.ofExample(remembered.example);
    const all = texts.list();
    const stored = all.find(({ key }) => key === remembered?.key) ?? all[0];
    return stored && Draft.ofStored(stored);
  }

  get text(): string {
    return this.#text;
  }

  get key(): string | undefined {
    return this.#stored?.key;
  }

  isStoredAs({ key, text }: StoredText): boolean {
    return this.#stored?.key === key && this.#stored.text === text;
  }

  change(text: string): void {
    this.#text = text;
    this.keep();
  }

  /** Sees that the text is stored, and says so on the page. Returns false if closing it now would lose something. */
  keep(): boolean {
    if (this.#text === this.#disposable) {
      this.#remember({ example: this.#text });
      showStatus("This is not one of your texts. Change it, and it is kept as one.");
      return true;
    }
    try {
      this.#stored = texts.save(this.#text, this.#stored);
    } catch (error) {
      const isFull = error instanceof DOMException && error.name === "QuotaExceededError";
      const remedy = isFull ? "full. Download it, or delete another under Open." : "blocked. Download it.";
      showStatus(`This text is not kept, because the browser's storage is ${remedy}`, true);
      return false;
    }
    this.#disposable = undefined;
    this.#remember({ key: this.#stored.key });
    showStatus(`Kept in this browser as “${texts.nameOf(this.#text)}”.`);
    return true;
  }

  /** Call it once the user has deleted the stored version, in any tab. Only a change will store the text again. */
  forget(): void {
    this.#disposable = this.#stored?.text;
    this.#stored = undefined;
  }

  #remember(wanted: NonNullable<Remembered>): void {
    // Browsers limit how often the history may be written.
    const remembered = history.state as Remembered;
    if (remembered?.key !== wanted.key || remembered?.example !== wanted.example) history.replaceState(wanted, "");
  }
}

function showStatus(text: string, isError = false): void {
  setText(status, text);
  status.classList.toggle("error", isError);
}
