import { list, plural, present } from "../../base/words.js";
import { type Blocks, headed, note, shownOf, type TableCell, type Tone, table, text } from "../../report/blocks.js";
import { type Definition, nameAmong } from "../../report/method.js";
import type { Check } from "../bar/criteria.js";
import type { BarRecord, Review, RunStanding } from "../bar/judged-run.js";
import type { Judgement } from "../bar/judgement.js";
import { type CheckLine, checkLines, TONE_OF } from "./checks.js";
import { judgeAtOwnCutoffs } from "./review-answer.js";
import { settingInWords } from "./setting.js";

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

/** What weakens a review's standing as a test that was fixed beforehand. */
export function warnOfStanding({ bar, runs }: Review): string[] {
  const where = (holds: (run: RunStanding) => boolean): string =>
    list([...new Set(runs.filter(holds).map(nameAmong(runs)))]);
  const [seen, earlier] = [where(({ seen }) => seen === true), where(({ committed }) => committed === "runFirst")];
  const loosened = bar.amendments.filter(({ direction }) => direction === "loosened").length;
  return present([
    seen && `The bar was set with these runs already seen: ${seen}. So this is no new test of the bar.`,
    earlier &&
      `Git history has ${earlier} before the bar in its present form, so the bar may have been fitted to the results.`,
    loosened > 0 && `The bar was loosened after it was registered, in ${plural(loosened, "amendment")}.`,
  ]);
}

const MOST_LINES = 60;
const WORST_FIRST: readonly Check["outcome"][] = ["fail", "inconclusive", "pass", "skipped"];

function criteriaBlocks(judgement: Judgement): Blocks {
  const all = checkLines(judgement);
  const judged = all.filter(({ number, outcome }) => number !== null || outcome !== "pass");
  const worstFirst = WORST_FIRST.flatMap((wanted) => judged.filter(({ outcome }) => outcome === wanted));
  const shown = worstFirst.filter(({ outcome }, index) => index < MOST_LINES || !["pass", "skipped"].includes(outcome));
  const outcomeOf = ({ outcome }: CheckLine): TableCell => ({ text: outcome, tone: TONE_OF[outcome] });
  const safe = all.filter((line) => !judged.includes(line));
  return [
    table("Criteria", shown, [
      ["Outcome", outcomeOf],
      ["Slice", ({ number, slice }) => (number === null ? slice : `${number}. ${slice}`), "name"],
      ["Value", ({ value }) => value],
      ["The bar asks", ({ asks }) => asks, "name"],
      ["Counts", ({ counts }) => counts, "name"],
      ["What the evidence shows", ({ evidence }) => evidence, "prose"],
    ]),
    note(
      safe.length > 0 &&
        `Lost rows are within the limits: ${list(safe.map(({ asks, value }) => `${value} ${asks.replace(/ ≤ (.*)/, " (at most $1)")}`))}.`,
      shownOf(judged.length, shown.length, "the worst"),
    ),
  ];
}

export function criteriaSectionBlocks(review: Review): Blocks {
  const { recutTo, bar } = review;
  const ownCutoffs = settingInWords(bar.content.cutoffs);
  const own = ownCutoffs ? `At the bar's own cutoffs: ${ownCutoffs}` : "As the run was recorded";
  const original = review.beforeAmendments;
  const originalCutoffs = settingInWords(original?.content.cutoffs);
  const atFirst = original?.fault
    ? text(`It cannot be applied to these runs. ${original.fault}`)
    : original && criteriaBlocks(original);
  return [
    headed(`As first registered${originalCutoffs && `, at ${originalCutoffs}`}`, atFirst),
    headed(bar.amendments.length > 0 ? `As amended. ${own}` : own, criteriaBlocks(judgeAtOwnCutoffs(review))),
    recutTo &&
      headed(`Re-cut, chosen after looking: ${settingInWords(recutTo)}`, criteriaBlocks({ ...review, safeguards: [] })),
    note(recutTo && "These bounds make no allowance for the cutoff having been chosen on the same rows."),
  ];
}

const CHANGE_TONES: Readonly<Record<string, Tone>> = { loosened: "bad", changed: "unsure" };

export function recordBlocks(bar: BarRecord): Blocks {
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
      ["Direction", ({ direction }) => ({ text: direction, tone: CHANGE_TONES[direction] ?? "good" }), "name"],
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

export function registrationBlocks({ bar, runs, readingNotFixed }: Review): Blocks {
  return [
    recordBlocks(bar),
    table("Runs", runs, [
      ["Run", nameAmong(runs)],
      ["Declared as seen", ({ seen }) => (seen === null ? "no fingerprint" : seen ? "yes" : "no"), "name"],
      ["Git history", ({ committed }) => HISTORY[committed], "name"],
    ]),
    text(readingNotFixed.length > 0 && `Reading options that the bar does not fix: ${readingNotFixed.join(" ")}`),
  ];
}
