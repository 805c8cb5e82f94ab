// The user's texts, in the browser's storage, which all tabs share.
//
// Each text has a key of its own, and its value is JSON: `{ text, changed }`. A tab writes over or deletes only a text
// that it has seen, so it can never undo the work of another tab. A value of any other form counts as a text with no
// date, so what is left of a damaged one can still be opened.

const PREFIX = "finesine.text";
/** The first release kept the open text under this key, as it is. */
const OLD_OPEN_TEXT = "finesine.text";
/** The first release kept up to ten more texts under this key, as one JSON array. */
const OLD_EARLIER_TEXTS = "finesine.earlier";

export interface StoredText {
  key: string;
  text: string;
  /** The time of the last change, in milliseconds since 1970. */
  changed?: number;
}

/** A text is named by its first comment. */
export function nameOf(text: string): string {
  return /^[ \t]*#+[ \t]*([^#\s].{0,59})/mu.exec(text)?.[1]?.trim() ?? "Untitled";
}

/** All the texts, starting with the one that was changed last. */
export function list(): StoredText[] {
  const keys = Object.keys(readableStorage() ?? {}).filter((key) => key.startsWith(PREFIX));
  const texts = [...keys.sort(), OLD_EARLIER_TEXTS].flatMap(read);
  return texts.sort((first, second) => (second.changed ?? 0) - (first.changed ?? 0));
}

/**
 * Stores a text in place of its previous version. If another tab has changed that version, both are kept.
 * It throws if the storage is full or blocked, and has then changed nothing.
 */
export function save(text: string, previous?: StoredText): StoredText {
  if (previous && isStillStored(previous)) {
    if (text === previous.text) return previous;
    if (previous.key !== OLD_EARLIER_TEXTS) return write({ key: previous.key, text, changed: Date.now() });
  }
  return write({ key: newKey(), text, changed: Date.now() });
}

/** Deletes a text, unless another tab has changed it. */
export function remove({ key, text }: StoredText): void {
  const others = read(key).filter((stored) => stored.text !== text);
  if (others.length === 0) localStorage.removeItem(key);
  else if (key === OLD_EARLIER_TEXTS) localStorage.setItem(key, JSON.stringify(others.map((stored) => stored.text)));
}

/** Moves each text of the first release to a key of its own. The old copy goes only once the new one is stored. */
export function migrate(): void {
  for (const old of [OLD_EARLIER_TEXTS, OLD_OPEN_TEXT].flatMap(read)) {
    // The text that was open gets a date, so that it is the one that opens.
    const changed = old.key === OLD_OPEN_TEXT ? Date.now() : undefined;
    try {
      write({ key: newKey(), text: old.text, changed });
      remove(old);
    } catch {
      // The storage is full. The text stays where it is, and `list` finds it there.
    }
  }
}

/** The texts under a key. Only `OLD_EARLIER_TEXTS` can have more than one. */
function read(key: string): StoredText[] {
  const value = readableStorage()?.getItem(key) ?? null;
  if (value === null) return [];

  const json = parse(value);
  if (key === OLD_EARLIER_TEXTS) {
    if (Array.isArray(json) && json.every((text) => typeof text === "string")) {
      return json.map((text) => ({ key, text }));
    }
  } else if (json instanceof Object && "text" in json && typeof json.text === "string") {
    const changed = "changed" in json && typeof json.changed === "number" ? json.changed : undefined;
    return [{ key, text: json.text, changed }];
  }
  return [{ key, text: value }];
}

function write(stored: StoredText): StoredText {
  localStorage.setItem(stored.key, JSON.stringify({ text: stored.text, changed: stored.changed }));
  return stored;
}

function isStillStored({ key, text }: StoredText): boolean {
  return read(key).some((stored) => stored.text === text);
}

function newKey(): string {
  return `${PREFIX}.${crypto.getRandomValues(new Uint32Array(2)).join("-")}`;
}

function parse(json: string): unknown {
  try {
    return JSON.parse(json);
  } catch {
    return undefined;
  }
}

/** There is none if the browser's settings forbid storage. The first attempt to save reports that. */
function readableStorage(): Storage | undefined {
  try {
    return localStorage;
  } catch {
    return undefined;
  }
}
