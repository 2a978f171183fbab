import { clears } from "../base/cutoff.js";
import { isShare, requireShare } from "../base/options.js";

/** Scores from 0 to 1, by a skill's name or a field's path. */
export type Scores = Readonly<Record<string, number | null | undefined>>;

export function scoreOf(scores: Scores, key: string): number | null {
  const score = Object.hasOwn(scores, key) ? scores[key] : null;
  return isShare(score) ? score : null;
}

/**
 * The skills that score at or above the threshold, in their own order. One without a score is not loaded.
 * @example
 * preloadSkills([{ name: "returns" }, { name: "tax" }], { returns: 0.8, tax: 0.1 }, { threshold: 0.55 }).length; // 1
 */
export function preloadSkills<Skill extends { readonly name: string }>(
  skills: readonly Skill[],
  scores: Scores,
  { threshold }: { readonly threshold: number },
): Skill[] {
  requireShare(threshold, "The threshold");
  return skills.filter(({ name }) => clears(scoreOf(scores, name), threshold));
}
