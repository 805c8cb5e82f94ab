// A shared link holds a scene's whole text in its fragment, which a browser never sends to a server.

/** The engine's own limit for a scene. */
const MAX_BYTES = 8 << 20;

/** The text is deflated, and then written in base64url. */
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
    const bytes = Uint8Array.from(atob(base64.replaceAll("-", "+").replaceAll("_", "/")), (letter) =>
      letter.charCodeAt(0),
    );
    const inflated = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"));
    return await new Response(inflated.pipeThrough(limit)).text();
  } catch {
    throw new Error(
      `the link's scene ${length > MAX_BYTES ? "is past the limit of 8 MiB" : "is cut short or damaged"}`,
    );
  }
}
