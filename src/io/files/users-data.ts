import { createReadStream } from "node:fs";
import { buffer } from "node:stream/consumers";

const HEAD_BYTES = 2 ** 16;

/** The first columns of each table that recut writes. A run has one row a question, and none begins like these. */
const OWN_TABLES = [
  "arm,tasks,runs",
  "category,cutoff,rows",
  "category,probability,step",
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

/**
 * Whether a file holds what recut reads and cannot make again: a run under any column names, other records, a bar or a
 * study. An empty file, plain text and recut's own reports and tables do not.
 */
export async function holdsUsersData(path: string): Promise<boolean> {
  const head = (await buffer(createReadStream(path, { end: HEAD_BYTES }))).toString();
  if (/\.ya?ml$/i.test(path) && BAR_OR_STUDY.test(head)) return true;
  if (OWN_OUTPUTS.some((start) => start.test(head))) return false;
  return BINARY.test(head) || JSON_RECORDS.test(head) || isTable(path, head);
}
