import { crc32 } from "node:zlib";
import yauzl, { type Entry, type ZipFile } from "yauzl";
import { InputError } from "../../base/input-error.js";
import { quote } from "../../base/words.js";
import type { InputFile } from "../files/input-file.js";
import { LIMITS } from "../files/limits.js";
import { unpackZstd } from "../files/zstd.js";
import { orDamaged } from "./format.js";

const ZSTD = 93;

export interface Member {
  readonly name: string;
  read(): Promise<Buffer>;
}

async function unpack(zip: ZipFile, entry: Entry): Promise<Buffer> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  const unpacked =
    entry.compressionMethod === ZSTD
      ? unpackZstd(await zip.openReadStreamPromise(entry, { decodeFileData: false } as yauzl.ZipFileOptions))
      : await zip.openReadStreamPromise(entry);
  for await (const chunk of unpacked) {
    size += chunk.length;
    if (size > entry.uncompressedSize) throw new Error(`${entry.fileName} is larger than the archive says`);
    chunks.push(chunk);
  }
  const bytes = Buffer.concat(chunks);
  if (crc32(bytes) !== entry.crc32) throw new Error(`${entry.fileName} does not match its checksum`);
  return bytes;
}

/** Hands over a zip's members. Where a name repeats, the last one stands. */
export async function withMembers(
  file: InputFile,
  kind: string,
  use: (members: readonly Member[]) => Promise<void>,
): Promise<void> {
  const zip = await orDamaged(file, kind, () => yauzl.openPromise(file.path, { autoClose: false }));
  try {
    const members = new Map<string, Member>();
    await orDamaged(file, kind, async () => {
      for await (const entry of zip.eachEntry()) {
        const read = (): Promise<Buffer> => {
          if (entry.uncompressedSize <= LIMITS.memberBytes) return orDamaged(file, kind, () => unpack(zip, entry));
          throw new InputError(
            `${file.name}: ${quote(entry.fileName)} unpacks to more than the limit of ${LIMITS.memberBytes / 2 ** 20} MB. Export the rows as JSONL or CSV.`,
          );
        };
        members.set(entry.fileName, { name: entry.fileName, read });
      }
    });
    await use([...members.values()]);
  } finally {
    zip.close();
  }
}
