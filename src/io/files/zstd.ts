import { Decompress } from "fzstd";

/** A few bytes of zstd can stand for megabytes, so it is fed in sips. */
const SIP_BYTES = 256;

export async function* unpackZstd(packed: AsyncIterable<Buffer>): AsyncGenerator<Uint8Array> {
  const blocks: Uint8Array[] = [];
  const zstd = new Decompress((block) => void blocks.push(block));
  function feed(sip: Uint8Array, isLast: boolean): void {
    try {
      zstd.push(sip, isLast);
    } catch (error) {
      throw Object.assign(error as Error, { code: "Z_ZSTD" });
    }
  }
  for await (const chunk of packed) {
    for (let at = 0; at < chunk.length; at += SIP_BYTES) {
      feed(chunk.subarray(at, at + SIP_BYTES), false);
      if (blocks.length > 0) yield* blocks.splice(0);
    }
  }
  feed(new Uint8Array(0), true);
  yield* blocks;
}
