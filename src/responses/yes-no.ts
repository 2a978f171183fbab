import { largerSide } from "../base/cutoff.js";
import { InputError } from "../base/input-error.js";
import { option, say } from "../base/message.js";
import { isPassFail, type Label } from "../base/scale.js";
import type { Shape } from "./shape.js";
import type { Vocabulary, YesNo } from "./vocabulary.js";

/** Jev's `noul`, a gateway's `boolean`, or OpenAI Decisions' `predicate`. */
export const readYesNo: Shape = (answer) => {
  if (answer.type === "boolean" || answer.type === "predicate")
    return "probability" in answer ? { probabilityOfYes: answer.probability } : undefined;
  // A columnar file gives every answer the keys of all kinds.
  const isPadding = answer.noul === null && (answer.choice ?? answer.score ?? null) !== null;
  return "noul" in answer && !isPadding ? { probabilityOfYes: answer.noul } : undefined;
};

export function requireYesNo({ yesNo, scale }: Vocabulary): YesNo {
  if (yesNo) return yesNo;
  throw new InputError(
    isPassFail(scale)
      ? say`the answer is a yes or a no, and ${option("pass")} and ${option("fail")} make a yes both pass and fail. Name each label once.`
      : say`the answer is a yes or a no, which ${option(scale.ordered ? "scale" : "labels")} does not name. Leave that out, and a yes passes.`,
  );
}

export function weighYes(probabilityOfYes: number, vocabulary: Vocabulary): { verdict: Label; probability: number } {
  const { yes, no } = requireYesNo(vocabulary);
  return { verdict: probabilityOfYes >= 0.5 ? yes : no, probability: largerSide(probabilityOfYes) };
}
