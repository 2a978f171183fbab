import { InputError } from "../../../base/input-error.js";
import type { Message } from "../../../base/message.js";
import { plural, present, quote } from "../../../base/words.js";
import { nameRowsOf } from "../../../harnesses/text-ids.js";
import type { Call } from "../../../runtime/stage.js";
import { requireCommonIds } from "../../pair/pairing.js";
import { countLevels } from "../../pair/pairing-warnings.js";
import { requireTwoJudges, type SourcedRun } from "../../proof/two-judges.js";
import { buildTextComparer, isSameText } from "../../read/likeness.js";
import type { RowAmounts, RowKind } from "../../read/row.js";
import { amountsAt, kindAt } from "../../read/row-table.js";
import { matchAll, type SettledRun } from "../../read/run.js";
import { type JudgedRow, toCall } from "./judged-row.js";

/** A two-stage log has a trusted verdict only where it escalated or audited a row. Undefined where there is none yet. */
function toTrustedCall(row: RowKind, { cost, referenceCost }: RowAmounts): Call | undefined {
  const isCheap = row.decidedBy === "first";
  const [verdict, billed] = isCheap ? [row.auditVerdict, referenceCost] : [row.verdict, referenceCost ?? cost];
  if (verdict === null && (isCheap || row.isBlank)) return undefined;
  return toCall(verdict, "its run records an error, or no verdict that can be read", billed);
}

/** A verdict replaces a failure, as a retry does. */
function addCall(row: JudgedRow, call: Call, { input }: SettledRun, nameRow: (id: string) => string): void {
  const earlier = row.reference?.verdict;
  if (earlier === undefined) row.reference = call;
  else if (call.verdict !== undefined && call.verdict !== earlier)
    throw new InputError(
      `${input.name} gives ${quote(nameRow(row.id))} the verdict ${call.verdict}, and an earlier file gives it ${earlier}. Keep the one that came first: picking among verdicts would break the promise.`,
    );
}

/** Gives each row the trusted verdict on its very answer, from any of the files. Gives the warnings. */
export function joinTrustedVerdicts(rows: readonly JudgedRow[], run: SourcedRun, trusted: SourcedRun[]): Message[] {
  const [warnings, nameRow] = [[] as Message[], nameRowsOf([run.input])];
  for (const file of trusted) {
    const { name, fields } = file.input;
    requireCommonIds(file, run, nameRow);
    const [matches, compareTexts] = [matchAll(file, run.table), buildTextComparer(file, run)];
    let [joined, changed, twins] = [0, 0, 0];
    for (const row of rows) {
      const match = matches[row.index] as number;
      if (match < 0) continue;
      joined += 1;
      if (!isSameText(compareTexts(match, row.index))) {
        changed += 1;
        continue;
      }
      const [theirs, amounts] = [kindAt(file.table, match), amountsAt(file.table, match)];
      const call = toTrustedCall(theirs, amounts);
      if (call) addCall(row, call, file, nameRow);
      const isTwin = theirs.decidedBy === null && theirs.verdict === (row.first?.verdict ?? null);
      if (isTwin && amounts.probability === (row.first?.probability ?? null)) twins += 1;
    }
    requireTwoJudges(file, run, twins > 0 && twins === joined - changed && countLevels(file) > 2);
    const strays = file.table.ids.count - file.superseded - joined;
    warnings.push(
      ...present([
        changed > 0 &&
          `In ${name}, ${plural(changed, "verdict is", "verdicts are")} for another answer or context than in ${run.input.name}, and not used.`,
        strays > 0 && `${name} has ${plural(strays, "id")} that ${run.input.name} lacks.`,
        "answer" in run.input.fields &&
          !("answer" in fields) &&
          `${name} has no answer field, so its verdicts are taken to be for these very answers.`,
      ]),
    );
  }
  return warnings;
}
