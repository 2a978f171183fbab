import { createHash } from "node:crypto";
import { createReadStream } from "node:fs";
import { stat } from "node:fs/promises";
import { Readable } from "node:stream";
import { finished } from "node:stream/promises";
import { InputError } from "../input-error.js";
import { quote } from "../words.js";
import { errorAt } from "./format.js";

const CHUNK_BYTES = 2 ** 18;

export function fileError(name: string, verb: "read" | "write", error: unknown): unknown {
  const { code, syscall, message } = error as NodeJS.ErrnoException;
  if (!syscall) return error;
  const reasons: Record<string, string> = {
    ENOENT: `there is no such ${verb === "read" ? "file" : "folder"}. Check the path.`,
    EACCES: "permission is denied.",
    EISDIR: "it is a folder. Name a file.",
  };
  return new InputError(`Cannot ${verb} ${name}: ${reasons[code ?? ""] ?? message}`);
}

export function countLineEnds(text: string): number {
  let ends = 0;
  for (let at = text.indexOf("\n"); at >= 0; at = text.indexOf("\n", at + 1)) ends += 1;
  return ends;
}

/** A file's bytes and text as streams. Reading one to its end also gives the file's fingerprint. */
export class InputFile {
  /** The start of the text, to tell the format by. */
  head: string = "";
  sha256: string = "";

  private constructor(
    readonly name: string,
    readonly encoding: string,
  ) {}

  static async open(name: string, encoding: string = "utf-8"): Promise<InputFile> {
    const file = new InputFile(name, encoding);
    try {
      await stat(name);
      for await (const text of file.decoded(false)) {
        file.head = text;
        break;
      }
    } catch (error) {
      throw fileError(name, "read", error);
    }
    return file;
  }

  async *bytes(): AsyncGenerator<Buffer> {
    const hash = createHash("sha256");
    for await (const chunk of createReadStream(this.name, { highWaterMark: CHUNK_BYTES })) {
      hash.update(chunk);
      yield chunk;
    }
    this.sha256 = hash.digest("hex");
  }

  async *text(): AsyncGenerator<string> {
    try {
      yield* this.decoded(true);
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== "ERR_ENCODING_INVALID_ENCODED_DATA") throw error;
      throw errorAt(
        this.name,
        "line",
        await this.firstInvalidLine(),
        `the text is not valid ${this.encoding}. Name its encoding, such as --encoding windows-1252 or --encoding utf-16.`,
      );
    }
  }

  private async *decoded(fatal: boolean): AsyncGenerator<string> {
    const decoder = decoderFor(this.encoding, fatal);
    for await (const chunk of this.bytes()) yield decoder.decode(chunk, { stream: true });
    yield decoder.decode();
  }

  private async firstInvalidLine(): Promise<number> {
    let line = 1;
    for await (const text of this.decoded(false)) {
      const at = text.indexOf("\ufffd");
      line += countLineEnds(at < 0 ? text : text.slice(0, at));
      if (at >= 0) break;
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

export async function fingerprintOf(name: string): Promise<string> {
  const file = await InputFile.open(name);
  await finished(Readable.from(file.bytes()).resume());
  return file.sha256;
}
