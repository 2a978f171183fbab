import { isShare, requireKnownOptions } from "../base/options.js";
import type { Label } from "../base/scale.js";
import type { Verdict } from "../base/verdict.js";
import { quote } from "../base/words.js";
import { tryJson } from "../responses/json-values.js";
import { REASONS } from "../responses/shape.js";
import { interpretBareReply, interpretResponse, sketchShape } from "../responses/shapes.js";
import { buildVocabulary, type VerdictOptions } from "../responses/vocabulary.js";
import { weighYes } from "../responses/yes-no.js";
import { type ReferenceAnswer, SCALE_KEYS } from "./stage.js";

/** An answer for either stage. The cheap judge needs its `probability`. */
export type ResponseAnswer<Given> = ReferenceAnswer<Given> & { readonly probability?: number };

const OPTIONS = [...SCALE_KEYS, "pass", "fail", "passAt", "verdictKey"];

/**
 * The verdict and probability in a model's response or its text, by the rule that `compare` reads a recorded one with. A refusal, a
 * failed request or a reply with no label gives a null verdict and its `reason`. Options that cannot fit it throw.
 * @example
 * readResponse("The units are wrong.\nVerdict: fail").verdict; // "fail"
 */
export function readResponse(
  response: unknown,
  options?: VerdictOptions & { readonly scale?: undefined; readonly labels?: undefined },
): ResponseAnswer<Verdict>;
export function readResponse(response: unknown, options: VerdictOptions): ResponseAnswer<Label>;
export function readResponse(response: unknown, options: VerdictOptions = {}): ResponseAnswer<Label> {
  requireKnownOptions(options, OPTIONS, "readResponse");
  const vocabulary = buildVocabulary(options);
  const parsed = typeof response === "string" ? tryJson(response) : response;
  const reading = interpretResponse(parsed, vocabulary) ??
    interpretBareReply(response, vocabulary) ?? { reason: REASONS.unknownShape };
  if ("reason" in reading) {
    const { reason } = reading;
    return { verdict: null, reason: reason === REASONS.unknownShape ? `${reason}: ${sketchShape(response)}` : reason };
  }
  if ("probabilityOfYes" in reading) {
    const { probabilityOfYes } = reading;
    return isShare(probabilityOfYes) ? weighYes(probabilityOfYes, vocabulary) : refuseProbability(probabilityOfYes);
  }
  const { verdict, probability } = reading;
  const answer = verdict === null ? { verdict, reason: REASONS.otherLabel } : { verdict };
  if (probability === undefined || probability === null) return answer;
  return isShare(probability) ? { ...answer, probability } : refuseProbability(probability);
}

function refuseProbability(value: unknown): ResponseAnswer<never> {
  return { verdict: null, reason: `the probability is ${quote(value)}; expected a number from 0 to 1` };
}
