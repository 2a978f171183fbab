import { hash } from "node:crypto";
import { readFile } from "node:fs/promises";
import { InputError } from "../../base/input-error.js";
import { say } from "../../base/message.js";
import { listOf, recordOf } from "../../base/objects.js";
import { byText, quote } from "../../base/words.js";
import { RecordError } from "../../io/files/place.js";
import { sealPathOf } from "../../io/files/seal-path.js";
import { foldInstants } from "../../io/formats/date-text.js";
import { isMissing } from "../../io/records/values.js";
import { tryJson } from "../../responses/json-values.js";
import { idAt } from "./id-list.js";
import { numberAt } from "./number-column.js";
import { listKinds } from "./row-table.js";
import type { Run, Seal } from "./run.js";

/** What ties a row of a labelling sheet to its answer. */
export interface SheetRow {
  readonly id: string;
  readonly category: string | null;
  readonly answerHash: number | null;
}

export const SEAL_VERSION = 1;

/** A spreadsheet rewrites ids such as 007 or 3-4 when it saves. This form of them, which starts with a letter, it leaves alone. */
export function toRowKey({ id, category }: SheetRow): string {
  return `k${Buffer.from(JSON.stringify([id, category])).toString("base64url")}`;
}

export function fromRowKey(key: unknown): Pick<SheetRow, "id" | "category"> | undefined {
  if (isMissing(key)) return undefined;
  const [id, category] = listOf(tryJson(Buffer.from(String(key).slice(1), "base64url").toString()));
  if (typeof id === "string" && (typeof category === "string" || category === null)) return { id, category };
  throw new RecordError(
    say`recut_key is ${quote(key)}, which \`recut sample\` did not write. Restore it, or empty the cell.`,
  );
}

export function sheetFingerprint(rows: Iterable<SheetRow>): string {
  const lines = [...rows].map(({ id, answerHash }) => JSON.stringify([id, answerHash ?? 0])).sort(byText);
  return hash("sha256", lines.join("\n"));
}

/** Undefined for any input but a side table with a seal beside it. */
export async function readSeal(
  { input, table }: Run,
  writtenIds: ReadonlyMap<string, string>,
): Promise<Seal | undefined> {
  const path = sealPathOf(input.name);
  const text = input.role === "questions" && (await readFile(path, "utf8").catch(() => undefined));
  if (!text) return undefined;
  const seal = tryJson(text);
  if (seal === undefined)
    throw new InputError(`${path} is damaged. Restore it, or draw the sample again with the same seed.`);
  const { formatVersion, fingerprint, strata } = recordOf(seal);
  if (Number(formatVersion) > SEAL_VERSION) throw new InputError(`${path} is from a newer recut. Upgrade to read it.`);
  const rows = listKinds(table).map(({ category }, index) => ({
    id: idAt(table.ids, index),
    category,
    answerHash: numberAt(table.answerHash, index),
  }));
  // A seal covers the ids as they were drawn, whose dates may be spelt otherwise than they are read.
  const asWritten = rows.map((row) => ({ ...row, id: writtenIds.get(row.id) ?? row.id }));
  const drawn = listOf(strata).map(recordOf);
  return {
    isIntact: [rows, asWritten].some((spelt) => fingerprint === sheetFingerprint(spelt)),
    pools: new Map(drawn.map(({ category, size }) => [foldInstants(String(category)), Number(size)])),
  };
}
