import { createHash } from "node:crypto";
import { createReadStream } from "node:fs";
import { open, readFile } from "node:fs/promises";
import { pipeline } from "node:stream";
import { buffer } from "node:stream/consumers";
import { createGunzip } from "node:zlib";
import { fileError, InputError } from "../../base/input-error.js";
import { type Message, option, say } from "../../base/message.js";
import { quote } from "../../base/words.js";
import type { Located } from "./locate.js";
import { errorAt } from "./place.js";
import { noteRead, noteToRead } from "./progress.js";

const CHUNK_BYTES = 2 ** 18;
/** V8 maps fresh memory for each string of over about 128 kB, which costs more than decoding it. */
const TEXT_BYTES = 2 ** 16;
/** A frame of data, or the skippable one that pzstd puts first (RFC 8878, 3.1). */
// biome-ignore lint/suspicious/noControlCharactersInRegex: these are bytes
const ZSTD_FRAME = /^(\x28\xb5\x2f\xfd|[\x50-\x5f]\x2a\x4d\x18)/;

export function countLineEnds(text: string): number {
  let ends = 0;
  for (let at = text.indexOf("\n"); at >= 0; at = text.indexOf("\n", at + 1)) ends += 1;
  return ends;
}

/** A stream takes fresh memory for each chunk, which costs half as much again as hashing it. */
async function hashFile(path: string): Promise<string> {
  const [hash, chunk, file] = [createHash("sha256"), Buffer.allocUnsafe(4 * CHUNK_BYTES), await open(path)];
  try {
    for (let read = await file.read(chunk); read.bytesRead > 0; read = await file.read(chunk))
      hash.update(chunk.subarray(0, read.bytesRead));
  } finally {
    await file.close();
  }
  return hash.digest("hex");
}

/** A file's bytes and text as streams, unpacked where it is gzip or zstd. Reading one to its end also gives its fingerprint. */
export class InputFile {
  /** The first bytes as they are on disk, and the start of the text, to tell the format by. */
  magic: string = "";
  head: string = "";
  private sha256: string | undefined;
  /** A small file is read once. In a folder of many, opening each three times took as long as parsing it. */
  private whole: Buffer | undefined;

  private constructor(
    readonly name: string,
    readonly path: string,
    readonly size: number,
    readonly encoding: string,
    /** Its role among a command's files. An encoding that is given for all would garble the others. */
    private readonly side: string | undefined,
  ) {}

  static async open({ name, path, bytes }: Located, encoding: string = "utf-8", side?: string): Promise<InputFile> {
    const file = new InputFile(name, path, bytes, encoding, side);
    try {
      if (bytes <= CHUNK_BYTES) file.whole = await readFile(path);
      file.magic = (file.whole ?? (await buffer(createReadStream(path, { end: 3 })))).toString("latin1", 0, 4);
      for await (const text of file.decoded("peek")) {
        file.head += text;
        if (file.head.length >= CHUNK_BYTES / 4) break;
      }
    } catch (error) {
      throw fileError(name, "read", error);
    }
    return file;
  }

  get packing(): "gzip" | "zstd" | "uncompressed" {
    if (this.magic.startsWith("\x1f\x8b")) return "gzip";
    return ZSTD_FRAME.test(this.magic) ? "zstd" : "uncompressed";
  }

  /** The name without `.gz` or `.zst`, whose ending then tells the format. */
  get plainName(): string {
    return this.name.replace(/\.(gz|zstd?)$/i, "");
  }

  async fingerprint(): Promise<string> {
    this.sha256 ??= await hashFile(this.path);
    return this.sha256;
  }

  /** A file that `mayBeCutOff` may end within a character, which is then dropped. */
  async *text({ mayBeCutOff = false }: { mayBeCutOff?: boolean | undefined } = {}): AsyncGenerator<string> {
    try {
      yield* this.decoded("read", mayBeCutOff);
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== "ERR_ENCODING_INVALID_ENCODED_DATA")
        throw fileError(this.name, "read", error);
      const suggest = (name: string): Message => option("encoding", this.side ? { [this.side]: name } : name);
      throw errorAt(
        this.name,
        "line",
        await this.firstInvalidLine(),
        say`the text is not valid ${this.encoding}. Name its encoding, such as ${suggest("windows-1252")} or ${suggest("utf-16")}.`,
      );
    }
  }

  private async *readChunks(highWaterMark?: number): AsyncGenerator<Buffer> {
    yield* this.whole ? [this.whole] : createReadStream(this.path, { highWaterMark });
  }

  private async *storedBytes(): AsyncGenerator<Buffer> {
    const hash = createHash("sha256");
    noteToRead(this.size);
    for await (const chunk of this.readChunks(CHUNK_BYTES)) {
      hash.update(chunk);
      noteRead(chunk.length);
      yield chunk;
    }
    this.sha256 = hash.digest("hex");
  }

  private async unpack(stored: AsyncIterable<Buffer>): Promise<AsyncIterable<Uint8Array>> {
    if (this.packing === "gzip") return pipeline(stored, createGunzip({ chunkSize: CHUNK_BYTES }), () => {});
    return this.packing === "zstd" ? (await import("./zstd.js")).unpackZstd(stored) : stored;
  }

  private async *decoded(purpose: "read" | "peek", mayBeCutOff: boolean = false): AsyncGenerator<string> {
    const decoder = decoderFor(this.encoding, purpose === "read");
    const stored = purpose === "read" ? this.storedBytes() : this.readChunks();
    for await (const whole of await this.unpack(stored)) {
      for (let at = 0; at < whole.length; at += TEXT_BYTES) {
        yield decoder.decode(whole.subarray(at, at + TEXT_BYTES), { stream: true });
      }
    }
    if (!mayBeCutOff) yield decoder.decode();
  }

  private async firstInvalidLine(): Promise<number> {
    let line = 1;
    try {
      for await (const text of this.decoded("peek")) {
        const at = text.indexOf("\ufffd");
        line += countLineEnds(at < 0 ? text : text.slice(0, at));
        if (at >= 0) break;
      }
    } catch (error) {
      throw fileError(this.name, "read", error);
    }
    return line;
  }
}

function decoderFor(encoding: string, fatal: boolean): TextDecoder {
  try {
    return new TextDecoder(encoding, { fatal });
  } catch {
    throw new InputError(`The encoding ${quote(encoding)} is unknown. Usual ones are utf-8, windows-1252 and utf-16.`);
  }
}
