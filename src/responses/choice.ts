import { isRecord, recordOf } from "../base/objects.js";
import { isShare } from "../base/options.js";
import { dropNoise } from "./logprobs.js";
import type { Shape } from "./shape.js";

/** A `choice` has the mass of all options that mean its verdict, never its `confidence`. Jev keys them; OpenAI lists them. */
export const readChoice: Shape = (answer, { judge, meaningOf }) => {
  const { type, choice, probabilities } = answer;
  if (!("choice" in answer) || type === "score" || !(type === "choice" || isRecord(probabilities))) return undefined;
  const options = Array.isArray(probabilities)
    ? probabilities.map(recordOf).map(({ value, probability }) => [value, probability])
    : Object.entries(recordOf(probabilities));
  const chosen = options.find(([value]) => value === (Array.isArray(probabilities) ? choice : String(choice)));
  const [own, meaning] = [chosen?.[1], meaningOf(choice)];
  const alike = options.filter((other) => other !== chosen && meaning !== null && meaningOf(other[0]) === meaning);
  const others = alike.reduce((sum, [, mass]) => sum + (isShare(mass) ? mass : 0), 0);
  return { verdict: judge(choice), probability: isShare(own) && others > 0 ? dropNoise(own + others) : own };
};
