import { InputError } from "../base/input-error.js";
import { option, say } from "../base/message.js";
import { recordOf } from "../base/objects.js";
import { isShare } from "../base/options.js";
import { isPassFail, type Label } from "../base/scale.js";
import { dropNoise } from "./logprobs.js";
import { findHeaviest, REASONS, type Shape } from "./shape.js";
import { lookUp, type Vocabulary } from "./vocabulary.js";

interface Level {
  readonly number: string;
  readonly name: string;
  readonly probability: unknown;
}

/** Jev keys probabilities and a legend by the level's number; OpenAI lists the levels. */
function listLevels({ probabilities, legend }: Record<string, unknown>, { fold }: Vocabulary): Level[] {
  const toLevel = (number: unknown, name: unknown, probability: unknown): Level => ({
    number: String(number),
    name: typeof name === "string" ? fold(name) : "",
    probability,
  });
  if (Array.isArray(probabilities))
    return probabilities.map(recordOf).map(({ value, label, probability }) => toLevel(value, label, probability));
  const [weights, names] = [recordOf(probabilities), recordOf(legend)];
  return Object.keys({ ...names, ...weights }).map((number) => toLevel(number, names[number], weights[number] ?? 0));
}

/** Levels count from 0, and many scales from 1. So all levels are read in one way, and only in one that fits them all. */
function chooseLabel(level: Level, levels: readonly Level[], vocabulary: Vocabulary): string | undefined {
  const { scale, named, passAt } = vocabulary;
  const isLabel = (spelling: string): boolean => lookUp(spelling, vocabulary) !== undefined;
  if (levels.every(({ name }) => isLabel(name))) return level.name;
  if (isPassFail(scale) && levels.some(({ name }) => named.has(name))) return level.name;
  if (isPassFail(scale) && (passAt !== undefined || levels.some(({ number }) => named.has(number))))
    return level.number;
  if (isLabel("0") && levels.every(({ number }) => isLabel(number))) return level.number;
  const isSameLength = scale.ordered && !isPassFail(scale) && scale.labels.length === levels.length;
  return isSameLength && levels.every(({ number }, step) => number === String(step))
    ? scale.labels[Number(level.number)]
    : undefined;
}

/** The likeliest verdict: under a pass mark, its levels add up. The `score` itself is a mean, which may fall between two. */
export const readScore: Shape = (answer, vocabulary) => {
  const levels = "score" in answer ? listLevels(answer, vocabulary) : [];
  if (levels.length === 0 || !levels.every(({ number, probability }) => /^\d+$/.test(number) && isShare(probability)))
    return undefined;
  const masses = new Map<Label | null, number>();
  for (const level of levels) {
    const label = chooseLabel(level, levels, vocabulary);
    if (label === undefined)
      throw new InputError(
        say`the answer is a score of ${levels.length} levels, which do not match the verdicts. Name one for each level, as in
          ${option("scale", [...levels.keys()])}, or give the lowest level that passes with ${option("passAt")}.`,
      );
    const verdict = vocabulary.judge(label);
    masses.set(verdict, dropNoise((masses.get(verdict) ?? 0) + (level.probability as number)) ?? 0);
  }
  const likeliest = findHeaviest(masses);
  return likeliest ? { verdict: likeliest[0], probability: likeliest[1] } : { reason: REASONS.tie };
};
