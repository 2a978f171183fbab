import { appendFileSync } from "node:fs";
import { fileError, InputError } from "../../../base/input-error.js";
import { option, say } from "../../../base/message.js";
import { isRecord, pick } from "../../../base/objects.js";
import { quote } from "../../../base/words.js";
import { statIfAny } from "../../../io/files/free-paths.js";
import { InputFile } from "../../../io/files/input-file.js";
import { errorAt } from "../../../io/files/place.js";
import { rewriting, writeFiles } from "../../../io/files/write-files.js";
import { readJsonLines } from "../../../io/formats/jsonl.js";
import { UNFINISHED } from "../../../runtime/log-row.js";
import { type LogLine, readCalls, type Stamp } from "./log-lines.js";

/** What an earlier run of the command left in a log. */
export interface Logged {
  readonly stamp: Stamp | undefined;
  readonly calls: ReadonlyMap<string, ReturnType<typeof readCalls>>;
  /** Every line is whole, and none is marked as unfinished. */
  readonly looksFinished: boolean;
}

const LINE_START = `{"${UNFINISHED}":`;

function isLogLine(record: unknown): record is LogLine {
  return isRecord(record) && ["id", "instrument", "run_hash"].every((key) => typeof record[key] === "string");
}

/** Only reads, so that a log which is then refused stays whole. A last line that a kill tore off is passed over. */
export async function readLog(path: string): Promise<Logged> {
  const calls = new Map<string, ReturnType<typeof readCalls>>();
  const { size = 0 } = (await statIfAny(path)) ?? {};
  if (size === 0) return { stamp: undefined, calls, looksFinished: false };
  const notOurs = new InputError(
    say`${path} holds something other than a log that \`recut grade\` made with judges. Name another file with ${option("out")}.`,
  );
  const file = await InputFile.open({ name: path, path, bytes: size });
  let [stamp, tornAt, looksFinished] = [undefined as Stamp | undefined, 0, true];
  const refuse = (line: number, finding: string): InputError => errorAt(path, "line", line, finding);
  function requireNoTear(): void {
    if (tornAt === 0) return;
    throw stamp ? refuse(tornAt, "the line is damaged. Delete it, and its row is graded again.") : notOurs;
  }
  await readJsonLines(file, {
    isAgentLog: true,
    takeBrokenLine(line) {
      requireNoTear();
      tornAt = line;
    },
    take(line, place) {
      requireNoTear();
      if (!isLogLine(line)) throw notOurs;
      stamp ??= pick(line, "instrument", "audit_seed", "run_hash") as Stamp;
      if (findOtherKey(stamp, line))
        throw refuse(place, "this row is from another run than the first. Give each run a log of its own.");
      looksFinished &&= !line[UNFINISHED];
      calls.set(String(line.id), readCalls(line));
    },
  });
  if (!stamp && !LINE_START.startsWith(file.head.trim().slice(0, LINE_START.length))) throw notOurs;
  return { stamp, calls, looksFinished: looksFinished && tornAt === 0 };
}

function findOtherKey(one: Stamp, other: Stamp): keyof Stamp | undefined {
  return (["instrument", "run_hash", "audit_seed"] as const).find((key) => String(one[key]) !== String(other[key]));
}

export function requireSameRun(path: string, logged: Stamp | undefined, stamp: Stamp): void {
  const key = logged && findOtherKey(logged, stamp);
  if (!logged || !key) return;
  const finding = {
    instrument: `with other judges or another limit: ${quote(logged.instrument)}, where this run is ${quote(stamp.instrument)}`,
    run_hash: "from other answers, or with another prompt, scale or audit rate",
    audit_seed: `with the seed ${quote(logged.audit_seed)}, where this run has ${quote(stamp.audit_seed)}`,
  }[key];
  throw new InputError(
    say`${path} was made ${finding}. It is left as it is. To go on with it, run the command that began it; for a new run, name another file with ${option("out")}.`,
  );
}

/** Replaces a log whole, so that a kill leaves the old one or the new. */
export function rewriteLog<Row>(path: string, rows: readonly Row[], toLine: (row: Row) => string): Promise<void> {
  function* writeLines(): Generator<string> {
    for (const row of rows) yield toLine(row);
  }
  return rewriting(path, () => writeFiles([[path, writeLines()]]));
}

/** Synchronous, so that no other call is started while a paid one is unsaved. */
export function appendToLog(path: string, line: string): void {
  try {
    appendFileSync(path, line);
  } catch (error) {
    throw fileError(path, "write", error);
  }
}
