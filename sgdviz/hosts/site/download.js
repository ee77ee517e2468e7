// @ts-check
// The large files are compressed by the build, so that their size owes nothing to the host.

/**
 * A file of the site, as it was before it was compressed.
 * @param {URL} url
 * @param {(bytes: number) => void} [onProgress] Is told of each piece that arrives.
 * @returns {Promise<ReadableStream<Uint8Array>>}
 */
export async function download(url, onProgress) {
  const response = await fetch(url);
  if (!response.ok || !response.body) throw new TypeError(`${url} could not be fetched.`);
  const counter = new TransformStream({
    transform(piece, next) {
      onProgress?.(piece.length);
      next.enqueue(piece);
    },
  });
  return response.body.pipeThrough(counter).pipeThrough(new DecompressionStream("gzip"));
}

/** @param {ReadableStream<Uint8Array>} stream */
export const bytesOf = async (stream) => new Uint8Array(await new Response(stream).arrayBuffer());

/**
 * An address from which a downloaded script can be run.
 * @param {ReadableStream<Uint8Array>} stream
 */
export const scriptUrl = async (stream) => URL.createObjectURL(new Blob([await bytesOf(stream)], { type: "text/javascript" }));
