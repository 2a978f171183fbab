import { isPassFail, type Scale } from "../../base/scale.js";
import { type Maybe, plural, sentences } from "../../base/words.js";
import type { Definition } from "../../report/method.js";
import { chooseWords } from "./scale-words.js";

export function defineScoreChange(scale: Scale): Maybe<Definition> {
  const meaning = isPassFail(scale)
    ? "The difference in pass rate on the same questions, with Newcombe's paired 95% interval and the exact McNemar test."
    : "The difference in mean score on the same questions, with the paired t test's 95% interval. p is the larger of that test's and the score test's.";
  return scale.ordered && ["Score change", meaning];
}

function defineDirections(scale: Scale): Definition {
  const holm = "Holm's adjustment allows for testing every category";
  const onPasses = `Lenient: the cheap judge passes what the trusted judge fails, which flatters the model under test. Strict is the reverse. p is the two-sided exact McNemar test of one against the other; ${holm}.`;
  const onSteps = `The cheap judge's verdict is above the trusted judge's, or below it, on the scale ${scale.labels.join(", ")}. A bar and the JSON call these lenient and strict. p is the two-sided exact sign test of one against the other; ${holm}.`;
  return isPassFail(scale) ? ["Lenient, strict", onPasses] : ["Higher, lower", onSteps];
}

function defineKappa(scale: Scale): Definition {
  if (isPassFail(scale)) return ["Kappa", "Cohen's kappa: agreement beyond what the two pass rates alone would give."];
  const exact = "Cohen's kappa: exact agreement beyond chance, from 0 for none to 1 for all.";
  return ["Kappa", sentences(exact, scale.ordered && "Weighted kappa counts a miss by the square of its steps.")];
}

export function listGradingTerms(scale: Scale): Maybe<Definition>[] {
  const same = scale.tolerance > 0 ? `verdicts at most ${plural(scale.tolerance, "step")} apart` : "the same verdict";
  return [
    [
      "Handled",
      "A row that the cheap judge graded with a probability at or above the cutoff. With no cutoff, every graded row that the trusted judge did not decide. Coverage is the share of the cheap judge's rows that are handled.",
    ],
    [
      "Compared",
      "A handled row that both runs graded, on a byte-identical answer. A changed answer is generation noise, not a disagreement of the judges. An ungraded row is left out, never counted as a bad answer.",
    ],
    [
      "Agreement",
      `The share of compared rows on which the two judges give ${same}, with its two-sided 95% Clopper-Pearson interval, widened where rows share clusters. It is agreement with the trusted judge, which can itself be wrong.`,
    ],
    [
      isPassFail(scale) ? "Flipped, shift" : "Flipped",
      sentences(
        "Flipped is the share of all comparable rows, handled or not, whose verdict is not the trusted judge's. It is smaller than the share of handled rows that disagree.",
        isPassFail(scale) && "The shift is the change in their pass rate: lenient less strict.",
        isPassFail(scale) &&
          "Failures passed are the lenient errors, as a share of the comparable rows that the trusted judge fails.",
        "A log alone gives the audits' rate times the coverage.",
      ),
    ],
    scale.ordered && defineDirections(scale),
    defineKappa(scale),
    [
      "Floor",
      "The trusted judge's agreement with itself on identical answers: from a repeated run, or else from the rows that a live log escalated.",
    ],
    defineScoreChange(scale),
    scale.ordered && [
      "Corrected score",
      `The ${chooseWords(scale).score} that the checker (the trusted judge in an audit, or whoever gave the labels) would have given the cheap judge's rows. ${isPassFail(scale) ? "The recorded passes and fails each take the rate found among those of them that were checked." : "It follows the straight line from the recorded scores to the checker's, on the rows that were checked."} It assumes that rows were drawn for checking at random, and its interval is approximate.`,
    ],
    [
      "Cost",
      "The cheap judge for every row sent to it, plus the trusted judge for every row not handled and every audit. Recorded costs come first. Any other call takes the price given, or else the mean recorded cost, and makes the figure an estimate, as does a cutoff that did not run.",
    ],
  ];
}

export const CORRECTED_TERM: Definition = [
  "Corrected change",
  "The change that the checker (the trusted judge in audits, or whoever gave the labels) would have found. Each checked row's error stands for all the rows that it was drawn from, and an unchanged answer counts as no change. Its interval is approximate, and is for new questions like these.",
];
