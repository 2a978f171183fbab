import { option, say } from "../../base/message.js";
import { isPassFail, type Scale } from "../../base/scale.js";
import { count, type Maybe, plural } from "../../base/words.js";
import { percent } from "../../report/numbers.js";
import type { Figures } from "../measure/figures.js";

/** The sentences of an opening on a judge: the usual five, and the one on the way that its errors lean. */
export const JUDGE_SENTENCES = 6;

/** The next step where one verdict is all that the runs hold. */
export const CHECK_VERDICTS = say`check how the verdicts are read (${option("passAt")}, ${option("pass")}), or add answers that should get another.`;

/** "passed 9 answers that the trusted judge failed" */
export function describeErrors(scale: Scale, lenient: number): string {
  const answers = plural(lenient, "answer");
  return isPassFail(scale)
    ? `passed ${answers} that the trusted judge failed`
    : `scored ${answers} higher than the trusted judge did`;
}

type Lean = Pick<Figures, "lenient" | "strict" | "failures" | "missed"> & Partial<Pick<Figures, "pValue">>;

function nameLean(scale: Scale, lenient: number, strict: number, pValue: number | null): string {
  if (lenient === strict || pValue === null) return "";
  const [up, down] = isPassFail(scale) ? ["passing", "failing"] : ["higher scores", "lower scores"];
  const side = lenient > strict ? up : down;
  return pValue < 0.05 ? `: its errors lean towards ${side}` : `: a lean towards ${side} that may be chance`;
}

/**
 * Which way the errors lean, and how many of the trusted judge's failures pass. Where few answers fail, a share of all
 * verdicts hides that. `when` starts the clause on a log's estimate.
 */
export function describeLean(scale: Scale, errors: Lean, { among = "It", when = "" } = {}): Maybe<string> {
  const { lenient, strict, failures, missed, pValue = null } = errors;
  if (lenient === null || strict === null) return null;
  if (!failures && !missed && lenient + strict === 0) return `${among} erred in neither direction.`;
  const lean = nameLean(scale, lenient, strict, pValue);
  if (failures) {
    const passed = `${count(lenient)} of the trusted judge's ${plural(failures, "failure")} (${percent(missed)})`;
    return `${among} let through ${passed}, and wrongly failed ${plural(strict, "answer")}${lean}.`;
  }
  const both = `${among} ${describeErrors(scale, lenient)}, against ${count(strict)} the other way${lean}`;
  return missed ? `${both}; ${when}about ${percent(missed, 0)} of the trusted judge's failures passed.` : `${both}.`;
}
