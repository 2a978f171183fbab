import { hash } from "node:crypto";
import { createReadStream } from "node:fs";
import { readFile } from "node:fs/promises";
import { buffer } from "node:stream/consumers";

const HEAD_BYTES = 2 ** 16;

/** The first columns of each table that recut writes. A run has one row a question, and none begins like these. */
const OWN_TABLES = [
  "arm,tasks,runs",
  "category,cutoff,rows",
  "category,probability,step",
  "category,questions,old",
  "category,rows,kept",
  "category,rows,passed",
  "category,size,drawn",
  "comparison,slice",
  "criterion,recut",
  "errors,rows",
  "id,offset,byteA",
  "model,calls,fitted",
  "name,cutoff",
  "name,rows",
  "request,query,recall",
  "tool,server,calls",
  "variant,threshold,kept",
  "variant,tool,calls",
];

const OWN_OUTPUTS = [
  // HTML and JUnit. Markdown is prose, and needs no rule.
  /^<[!?]/,
  // What `--json` and `--keep-list` give, then a tally's lines.
  /^\{\s*"formatVersion": \d+,\s*"(analysis|recommendation)":/,
  /^\{"category":.*"row_count":.*"format_version":/,
  new RegExp(`^\ufeff(${OWN_TABLES.join("|")})\\b`),
];

// biome-ignore lint/suspicious/noControlCharactersInRegex: Parquet, zip, gzip and UTF-16 hold these, and no report does
const BINARY = /[\x00-\x08]/;
const JSON_RECORDS = /^\s*(\{\s*"|\[\s*[{[])/;
const BAR_OR_STUDY = /^(criteria|comparisons):/m;

/** A file named as a table may have titles above its header. Any other must open with one, which prose does not. */
function isTable(path: string, head: string): boolean {
  const lines = head.split(/[\r\n]+/).filter((line) => line.trim() !== "");
  const isSeparated = (line: string = ""): boolean => /[,;\t|]/.test(line);
  if (/\.[ct]sv$/i.test(path)) return lines.filter(isSeparated).length > 1;
  const [first = "", second] = lines;
  return isSeparated(first) && !/[,;|#] /.test(first) && isSeparated(second);
}

/** Stands in a text where `withChecksum` is to put the text's own checksum. */
export const BLANK_CHECKSUM = `sum-${"0".repeat(16)}`;

function sumUp(text: string): string {
  return `sum-${hash("sha256", text).slice(0, 16)}`;
}

/** For a table that people fill in. It may be written again, until they have. */
export function withChecksum(text: string): string {
  return text.replaceAll(BLANK_CHECKSUM, sumUp(text));
}

async function isUntouched(path: string, head: string): Promise<boolean> {
  const checksum = /\bsum-[0-9a-f]{16}\b/.exec(head)?.[0];
  return (
    checksum !== undefined && sumUp((await readFile(path, "utf8")).replaceAll(checksum, BLANK_CHECKSUM)) === checksum
  );
}

/**
 * Whether a file holds what recut reads and cannot make again: a run under any column names, other records, a bar or a
 * study. An empty file, plain text and recut's own reports and tables do not.
 */
export async function holdsUsersData(path: string): Promise<boolean> {
  const head = (await buffer(createReadStream(path, { end: HEAD_BYTES }))).toString();
  if (/\.ya?ml$/i.test(path) && BAR_OR_STUDY.test(head)) return true;
  if (OWN_OUTPUTS.some((start) => start.test(head)) || (await isUntouched(path, head))) return false;
  return BINARY.test(head) || JSON_RECORDS.test(head) || isTable(path, head);
}
