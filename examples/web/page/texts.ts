// Where the editor's text is kept: in this browser, or inside a link.

const CURRENT = "finesine.text";
const EARLIER = "finesine.earlier";
const MAX_EARLIER = 10;
/** The engine's own limit for a scene. */
const MAX_BYTES = 8 << 20;

function stored(key: string): string | null {
  try {
    return localStorage.getItem(key);
  } catch {
    // The browser's settings forbid storage. The first attempt to save reports that.
    return null;
  }
}

export const savedText = () => stored(CURRENT);
export const saveText = (text: string) => localStorage.setItem(CURRENT, text);

/** Texts of the user's own that another has replaced, starting with the newest. */
export const earlierTexts = () => JSON.parse(stored(EARLIER) ?? "[]") as string[];

export function keepAsEarlier(text: string): void {
  localStorage.setItem(EARLIER, JSON.stringify([...new Set([text, ...earlierTexts()])].slice(0, MAX_EARLIER)));
}

/** The text is in the link's fragment, which a browser never sends to a server. It is deflated, and then in base64url. */
export async function linkTo(text: string): Promise<string> {
  const deflated = new Blob([text]).stream().pipeThrough(new CompressionStream("deflate"));
  const bytes = new Uint8Array(await new Response(deflated).arrayBuffer());
  const base64 = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
  return new URL(`#scene=${base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "")}`, location.href).href;
}

/** The text in the page's own address, if there is one. */
export async function linkedText(): Promise<string | undefined> {
  const base64 = new URLSearchParams(location.hash.slice(1)).get("scene");
  if (base64 === null) return undefined;
  let length = 0;
  const limit = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, output) {
      if ((length += chunk.length) > MAX_BYTES) throw new Error();
      output.enqueue(chunk);
    },
  });
  try {
    const bytes = Uint8Array.from(atob(base64.replaceAll("-", "+").replaceAll("_", "/")), (own) => own.charCodeAt(0));
    const inflated = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"));
    return await new Response(inflated.pipeThrough(limit)).text();
  } catch {
    throw new Error(
      `the link's scene ${length > MAX_BYTES ? "is past the limit of 8 MiB" : "is cut short or damaged"}`,
    );
  }
}
