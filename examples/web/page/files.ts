// Files that are dropped on the page or picked with its button. They are read here, and are never sent anywhere.

import { byId, messageOf } from "./dom.ts";
import { report } from "./viewer.ts";

const MAX_BYTES = 1 << 30;
const MAX_FILES = 20_000;

type Named = [path: string, file: File];

/** Calls `open` with each set of files, and their paths within whatever was dropped. */
export function acceptFiles(open: (names: string[], files: ArrayBuffer[]) => Promise<void>): void {
  async function read(gather: (found: Named[]) => Promise<unknown>) {
    try {
      const found: Named[] = [];
      await gather(found);
      if (found.length === 0) return;
      if (found.reduce((sum, [, file]) => sum + file.size, 0) > MAX_BYTES) {
        throw new Error(`${found[0]?.[0]}: is too large; the limit is 1,024 MiB for all the files together`);
      }
      report("Loading…");
      await open(
        found.map(([path]) => path),
        await Promise.all(found.map(([, file]) => file.arrayBuffer())),
      );
    } catch (error) {
      report(`error: ${messageOf(error)}`, true);
    }
  }

  const picker = byId("picker", HTMLInputElement);
  byId("pick", HTMLButtonElement).onclick = () => picker.click();
  picker.onchange = () => {
    const files = [...(picker.files ?? [])];
    picker.value = "";
    void read((found) => Promise.all(files.map((file) => add(file, found))));
  };

  // These listen before the editor does, which would paste a dropped file into its text.
  for (const type of ["dragover", "dragleave", "drop"] as const) {
    addEventListener(
      type,
      (event) => {
        if (!event.dataTransfer?.types.includes("Files")) return;
        event.preventDefault();
        event.stopPropagation();
        document.body.classList.toggle("dropping", type === "dragover");
        if (type !== "drop") return;
        const items = [...event.dataTransfer.items].map((item) => item.webkitGetAsEntry() ?? item.getAsFile());
        void read((found) => Promise.all(items.map((item) => add(item, found))));
      },
      true,
    );
  }
}

/** Adds a file, or all that is in a folder except hidden files. */
async function add(item: FileSystemEntry | File | null, found: Named[]): Promise<void> {
  if (found.length >= MAX_FILES) throw new Error(`${item?.name}: is past the limit of 20,000 files`);
  if (item instanceof File) {
    found.push([item.name, item]);
  } else if (item?.isFile) {
    const file = await new Promise<File>((resolve, reject) => (item as FileSystemFileEntry).file(resolve, reject));
    found.push([item.fullPath.slice(1), file]);
  } else if (item) {
    const reader = (item as FileSystemDirectoryEntry).createReader();
    const nextBatch = () => new Promise<FileSystemEntry[]>((resolve, reject) => reader.readEntries(resolve, reject));
    for (let batch = await nextBatch(); batch.length > 0; batch = await nextBatch()) {
      for (const entry of batch.filter(({ name }) => !name.startsWith("."))) await add(entry, found);
    }
  }
}
