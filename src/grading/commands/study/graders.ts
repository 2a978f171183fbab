import { splitInstrument, unquoteName } from "../../../base/instrument.js";
import type { InputInfo } from "../../../base/result.js";
import { canonicalJson } from "../../../base/words.js";
import { scaleOf } from "../../pair/tally.js";
import type { StudyPart } from "./parts.js";

export function findInput({ pairing }: StudyPart, role: InputInfo["role"]): InputInfo | undefined {
  return pairing.inputs.find((input) => input.role === role);
}

/** The names of a comparison's two graders. Null where the runs record none. */
export function nameGraders(part: StudyPart): Record<"first" | "reference", string | null> {
  const [candidate, reference] = [findInput(part, "candidate"), findInput(part, "reference")];
  const [identity, trusted] = [candidate?.instruments[0], reference?.instruments[0]];
  // Only a two-stage log's identity has parts. Anywhere else a "+" belongs to the name, as in "command-r+".
  const stages = identity && candidate && "decided_by" in candidate.fields ? splitInstrument(identity) : null;
  return {
    first: stages?.first ?? (identity ? unquoteName(identity) : null),
    reference: trusted ? unquoteName(trusted) : reference ? null : (stages?.reference ?? null),
  };
}

/** True only where names or scales show it: a grader with no name may be any. */
export function areOtherGraders(left: StudyPart, right: StudyPart): boolean {
  if (canonicalJson(scaleOf(left.pairing.tally)) !== canonicalJson(scaleOf(right.pairing.tally))) return true;
  const [a, b] = [nameGraders(left), nameGraders(right)];
  return (["first", "reference"] as const).some(
    (stage) => a[stage] !== null && b[stage] !== null && a[stage] !== b[stage],
  );
}
