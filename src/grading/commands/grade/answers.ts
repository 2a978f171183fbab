import { createHash, hash } from "node:crypto";
import { InputError } from "../../../base/input-error.js";
import { fieldOption, type Message, say } from "../../../base/message.js";
import { canonicalJson, plural, present, quote } from "../../../base/words.js";
import type { Source } from "../../../io/records/records.js";
import { messageOf } from "../../../runtime/failures.js";
import type { Judges, RequestHash } from "../../../runtime/judges.js";
import type { Item } from "../../../runtime/log-row.js";
import { readEachRun } from "../../pair/pair-runs.js";
import { numberAt } from "../../read/number-column.js";
import type { ReadOptions } from "../../read/options.js";
import { planReading } from "../../read/plan.js";
import type { SettledRun } from "../../read/run.js";
import { readItems, toItem } from "./items.js";
import { type JudgedRow, listRows } from "./judged-row.js";
import type { Method } from "./methods.js";

/** The answers, read and checked. Nothing is paid for yet. */
export interface Answers {
  readonly run: SettledRun;
  readonly rows: readonly JudgedRow[];
  readonly items: ReadonlyMap<JudgedRow, Item>;
  readonly warnings: readonly Message[];
}

export async function readAnswers(source: Source, options: ReadOptions): Promise<Answers> {
  const [run] = (await readEachRun(
    planReading([{ source, role: "answers", side: "candidate", mayBeGuarded: true }], options),
  )) as [SettledRun];
  const [rows, items] = [listRows(run), new Map<JudgedRow, Item>()];
  const onItems = await readItems(source, run, rows, (row, columns) => items.set(row, toItem(columns)));
  const empty = rows.filter(({ index }) => numberAt(run.table.answerHash, index) === null).length;
  const onEmpty =
    "answer" in run.input.fields
      ? `The answer is empty on ${plural(empty, "row")}. The judges are given those as they are.`
      : say`${run.input.name} has no answer field, so other commands cannot tell which answers its log graded. Name it with ${fieldOption("answer")}.`;
  return { run, rows, items, warnings: present([...run.warnings, ...onItems, empty > 0 && onEmpty]) };
}

/** Each row's `request_hash`, and a hash of all that the judges may be sent, whatever the rows' order. */
export async function hashRequests(
  { run, items }: Answers,
  judges: Judges<Item>,
  method: Method,
): Promise<{ byRow: Map<JudgedRow, RequestHash>; whole: string }> {
  const [byRow, parts] = [new Map<JudgedRow, RequestHash>(), [] as string[]];
  for (const [row, item] of items) {
    try {
      const [first, reference] = [await judges.hashRequest("first", item), await judges.hashRequest("reference", item)];
      byRow.set(row, method.asksFirst(row) ? first : reference);
      parts.push(hash("sha256", canonicalJson([item, first.request_hash, reference.request_hash])));
    } catch (error) {
      throw new InputError(`A judge's request(item) fails on ${quote(row.id)}: ${messageOf(error)}`);
    }
  }
  const whole = createHash("sha256").update(JSON.stringify([run.table.scale.labels, method.rate]));
  for (const part of parts.sort()) whole.update(part);
  return { byRow, whole: whole.digest("hex").slice(0, 16) };
}
