// @ts-check
// Requests and answers as bytes. interface/wire.py is the other end.
import { unpack } from "../player/unpack.js";

/**
 * Sends a request's bytes to wherever Python runs, and yields the answer's as they come.
 * @typedef {(body: Blob | string, signal: AbortSignal) => AsyncIterable<Uint8Array>} Sender
 * @typedef {{ key: string, text: string }} Edit
 * @typedef {{ kind: string, [field: string]: any }} Block
 * @typedef {{ address: string, title: string, sidebar: Block[], main: Block[] | null,
 *   projector: boolean, embedded: boolean, refusal: string, notice: Block[], digest: string }} View
 * @typedef {{ view?: View, progress?: number, file?: Uint8Array<ArrayBuffer>, done?: boolean,
 *   needs_table?: boolean, failure?: string }} Message
 */

/** An answer did not arrive whole. Unlike a fault in our own code, this is worth another try. */
export class CutOff extends Error {}

/**
 * An answer's bytes. Whatever goes wrong on their way is a `CutOff`.
 * @param {AsyncIterable<Uint8Array>} chunks
 */
export async function* arriving(chunks) {
  try {
    yield* chunks;
  } catch (cause) {
    throw new CutOff("The host did not answer.", { cause });
  }
}

/**
 * The messages in an answer, however its bytes were cut up on the way.
 * @param {AsyncIterable<Uint8Array> | Iterable<Uint8Array>} chunks
 * @returns {AsyncGenerator<Message>}
 */
export async function* messagesIn(chunks) {
  let held = new Uint8Array(0);
  let filled = 0;
  for await (const chunk of chunks) {
    if (filled + chunk.length > held.length) {
      const larger = new Uint8Array(2 * (filled + chunk.length));
      larger.set(held.subarray(0, filled));
      held = larger;
    }
    held.set(chunk, filled);
    filled += chunk.length;
    while (filled >= 4) {
      const end = 4 + new DataView(held.buffer).getUint32(0, true);
      if (filled < end) break;
      const { content, revive } = unpack(held.subarray(4, end), false);
      held.copyWithin(0, end, filled);
      filled -= end;
      yield revive(content);
    }
  }
}

/** @typedef {{ name: string, content: Blob, digest: string }} Table */

const TABLE_KEY = "sgdviz-table";
const MOST_STORED = 3e6;

/** The visitor's table. A small one outlasts a reload, in this tab alone. */
export const heldTable = {
  /** @returns {Table | null} */
  recall() {
    try {
      const stored = JSON.parse(sessionStorage.getItem(TABLE_KEY) ?? "null");
      const bytes = Uint8Array.from(atob(stored.content), (character) => character.charCodeAt(0));
      return { ...stored, content: new Blob([bytes]) };
    } catch {
      return null; // There is none, or the browser allows no storage.
    }
  },

  /** @param {Table} table */
  store(table) {
    const reader = new FileReader();
    reader.onload = () => {
      const content = String(reader.result).replace(/^.*,/, "");
      try {
        sessionStorage.removeItem(TABLE_KEY);
        if (content) sessionStorage.setItem(TABLE_KEY, JSON.stringify({ ...table, content }));
      } catch {
        // It is still held until the tab is reloaded.
      }
    };
    reader.readAsDataURL(table.content.size <= MOST_STORED ? table.content : new Blob());
  },
};
