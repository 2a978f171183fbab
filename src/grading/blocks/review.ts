import { entriesOf } from "../../base/options.js";
import { count, list, type Maybe, plural, present, sentences } from "../../base/words.js";
import { type Block, note, table, text } from "../../report/blocks.js";
import { type Definition, shortNames } from "../../report/method.js";
import { roughly } from "../../report/numbers.js";
import {
  type BarRecord,
  findStanding,
  type OriginalJudgement,
  type Review,
  type RunStanding,
} from "../bar/judged-run.js";
import { criteriaBlocks, reasonsFor, TONE_OF, VERB_OF } from "./criteria.js";
import { settingInWords } from "./finding.js";
import { explainDeadlock, judgeAtOwnCutoffs, listSkipped, passesLate } from "./review-answer.js";

export const BAR_TERMS: readonly Definition[] = [
  [
    "Criterion",
    "Judged as written. The evidence is the pair of one-sided Clopper-Pearson bounds, widened where rows share clusters or the compared rows are no fair sample; they decide only where the bar gives a confidence. One failed criterion fails the review; otherwise anything inconclusive makes it inconclusive.",
  ],
  [
    "Registered",
    "The bar's content matches a lock file beside it. A local lock records its author's word and clock: it guards against drift, and proves nothing to someone who distrusts them unless it was shared before the run.",
  ],
];

function formatTime(time: string): string {
  return `${time.slice(0, 10)} ${time.slice(11, 16)} UTC`;
}

function describeOriginal(original: OriginalJudgement, subject: string): string {
  if (original.fault === null)
    return `${subject} ${VERB_OF[original.outcome]} against the bar as first registered${reasonsFor(original)}.`;
  return `${subject} is inconclusive against the bar as first registered, which cannot be applied to these runs. ${original.fault}`;
}

/** What was fixed first comes first: the bar before its amendments where that differs, then its own cutoffs, then a re-cut. */
function reviewFinding(review: Review, subject: string = "The review"): Block {
  const { outcome, recutTo, bar } = review;
  const before = judgeAtOwnCutoffs(review);
  const original = review.beforeAmendments?.outcome === before.outcome ? null : review.beforeAmendments;
  const { answerChanged, joined } = review.comparison.pairing;
  const skipped = listSkipped(review);
  const all =
    before.criteria.length === 1
      ? "its one criterion"
      : before.criteria.length === 2
        ? "both criteria"
        : `all ${before.criteria.length} criteria`;
  const cutoffs = entriesOf(bar.content.cutoffs).length > 0 ? `, at ${settingInWords(bar.content.cutoffs)}` : "";
  const against = `against the ${findStanding(bar)} bar${cutoffs}`;
  return {
    kind: "status",
    tone: passesLate(review) && review.decidingOutcome === "pass" ? "unsure" : TONE_OF[review.decidingOutcome],
    text: sentences(
      original && describeOriginal(original, subject),
      `${original ? "It" : subject} ${VERB_OF[before.outcome]} ${against}${before.outcome === "pass" ? `, on ${all}${recutTo ? "" : ` and ${plural(review.comparison.overall.compared, "compared row")}`}` : reasonsFor(before)}.`,
      recutTo &&
        `Re-cut to ${settingInWords(recutTo)}, chosen after looking, it ${VERB_OF[outcome]}${reasonsFor(review)}.`,
      skipped.length > 0 && `Nothing was compared, and so nothing judged, in ${list(skipped, 4)}.`,
      answerChanged > 0 &&
        `It leaves out ${count(answerChanged)} of ${plural(joined, "row")}, whose answer changed between the runs.`,
    ),
  };
}

function explainNextStep(review: Review): Maybe<string> {
  const { outcome, wouldPassAt, moreRows } = review;
  if (outcome === "fail")
    return wouldPassAt
      ? `It would have passed at ${settingInWords(wouldPassAt)}. That is chosen after looking, so only a new run can confirm it.`
      : "A search of stricter cutoffs on the failed slices found none that would have passed.";
  if (moreRows !== null)
    return `About ${roughly(moreRows)} more rows like these would settle it, if they disagree as often. Fix the number before you grade them: each further look adds to the risk of a wrong answer.`;
  const deadlock = outcome === "inconclusive" && explainDeadlock(review);
  return deadlock && `More rows like these would not settle it: ${deadlock}.`;
}

export function reviewBlocks(review: Review, subject?: string): Maybe<Block>[] {
  return [reviewFinding(review, subject), text(explainNextStep(review))];
}

/** What weakens a review's standing as a test that was fixed beforehand. */
export function warnOfStanding({ bar, runs }: Review): string[] {
  const names = shortNames(runs.map(({ name }) => name));
  const where = (holds: (run: RunStanding) => boolean): string =>
    list([...new Set(runs.filter(holds).map(({ name }) => names.get(name) ?? name))]);
  const [seen, earlier] = [where(({ seen }) => seen === true), where(({ committed }) => committed === "runFirst")];
  const loosened = bar.amendments.filter(({ direction }) => direction === "loosened").length;
  return present([
    seen && `Declared as already seen when the bar was registered: ${seen}. So this is no new test of the bar.`,
    earlier &&
      `Git history has ${earlier} before the bar in its present form, so the bar may have been fitted to the results.`,
    loosened > 0 && `The bar was loosened after it was registered, in ${plural(loosened, "amendment")}.`,
  ]);
}

export function criteriaSectionBlocks(review: Review): Maybe<Block>[] {
  const { recutTo, bar } = review;
  const own =
    entriesOf(bar.content.cutoffs).length > 0
      ? `At the bar's own cutoffs: ${settingInWords(bar.content.cutoffs)}`
      : "As the run was recorded";
  const original = review.beforeAmendments?.fault === null ? review.beforeAmendments : null;
  const originalCutoffs =
    entriesOf(original?.content.cutoffs).length > 0 && `, at ${settingInWords(original?.content.cutoffs)}`;
  return [
    original && { kind: "subheading", text: `As first registered${originalCutoffs || ""}` },
    ...(original ? criteriaBlocks(original) : []),
    { kind: "subheading", text: bar.amendments.length > 0 ? `As amended. ${own}` : own },
    ...criteriaBlocks(judgeAtOwnCutoffs(review)),
    recutTo && { kind: "subheading", text: `Re-cut, chosen after looking: ${settingInWords(recutTo)}` },
    ...(recutTo ? criteriaBlocks({ criteria: review.criteria, safeguards: [] }) : []),
    note(recutTo && "These bounds make no allowance for the cutoff having been chosen on the same rows."),
  ];
}

export function recordBlocks(bar: BarRecord): Maybe<Block>[] {
  const changes = bar.amendments.flatMap((amendment) =>
    (amendment.changes.length > 0
      ? amendment.changes
      : [{ what: "wording or order only", from: null, to: null, direction: "changed" as const }]
    ).map((change) => ({ ...amendment, ...change })),
  );
  return [
    text(
      bar.registeredAt === null
        ? "The bar is not registered, so nothing shows that it was set before the results were known."
        : `The bar was registered on ${formatTime(bar.registeredAt)}${bar.commit ? `, at commit ${bar.commit.slice(0, 10)}` : ""}, and has ${bar.amendments.length > 0 ? plural(bar.amendments.length, "amendment") : "not been amended"}.`,
      `Its content hash begins ${bar.sha256.slice(0, 12)}.`,
    ),
    table("Amendments", changes, [
      ["Amended", ({ registeredAt }) => formatTime(registeredAt)],
      ["Term", ({ what }) => what, "name"],
      ["From", ({ from }) => from ?? "none", "name"],
      ["To", ({ to }) => to ?? "none", "name"],
      [
        "Direction",
        ({ direction }) => ({
          text: direction,
          tone: direction === "loosened" ? "bad" : direction === "changed" ? "unsure" : "good",
        }),
        "name",
      ],
      ["Reason", ({ reason }) => reason ?? "none given", "prose"],
    ]),
  ];
}

const HISTORY: Readonly<Record<RunStanding["committed"], string>> = {
  barFirst: "the bar was committed first",
  runFirst: "the run was committed first",
  together: "both came in one commit",
  unknown: "does not show",
};

export function registrationBlocks({ bar, runs, readingNotFixed }: Review): Maybe<Block>[] {
  const names = shortNames(runs.map(({ name }) => name));
  return [
    ...recordBlocks(bar),
    table("Runs", runs, [
      ["Run", ({ name }) => names.get(name) ?? name],
      ["Declared as seen", ({ seen }) => (seen === null ? "no fingerprint" : seen ? "yes" : "no"), "name"],
      ["Git history", ({ committed }) => HISTORY[committed], "name"],
    ]),
    text(readingNotFixed.length > 0 && `Reading options that the bar does not fix: ${readingNotFixed.join(" ")}`),
  ];
}
