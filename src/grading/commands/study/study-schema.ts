import { z } from "zod";
import { cutoffs, groups, reading, rows } from "../../bar/bar-schema.js";
import * as is from "../../bar/schema-parts.js";
import { MOST_DELTA } from "../../proof/claim.js";

const dollars = z.number(is.expected("dollars a verdict")).min(0, is.expected("zero or more"));

const price = is.either([dollars, is.byName(dollars)], "dollars a verdict, or a price for each slice");

/** What a study may set for all comparisons, and a comparison for itself. */
const settings = is.optional({
  bar: is.text.describe("The pass bar's file."),
  cutoffs: cutoffs.describe("By default the bar's; with no bar, the run is taken as recorded."),
  alsoAt: is.listOf(cutoffs).describe("Other cutoffs for the results table. Each is laid over `cutoffs`."),
  prices: is
    .keys(is.optional({ first: price, reference: price }))
    .describe("Dollars a verdict, for calls with no recorded cost."),
  questions: is.oneOrMore(is.text).describe("Side tables, joined by id, with category, truth or cluster."),
  randomLabels: z
    .boolean(is.expected("true or false"))
    .describe("Whether the labelled rows were drawn at random within each category, so that they may correct a score."),
  rankBy: is.text.describe("A column that names what gave each answer. Its values are ranked under each judge."),
  instruments: is
    .keys(is.optional({ reference: is.text, candidate: is.text }))
    .describe("The identities that the runs must record."),
  ...reading,
});

const comparison = is.keys({
  name: is.name,
  candidate: is.text.describe("The run under test."),
  ...is.optional({
    reference: is.text.describe("The trusted judge's run. Without it, the cheap judge's run is a live log read alone."),
    repeat: is.text.describe("A second run of the trusted judge, to measure the floor."),
    recut: cutoffs.describe("Stricter cutoffs for the review, which are reported as chosen after looking."),
  }),
  ...settings,
});

const choice = is
  .keys({
    chosenOn: is.oneOrMore(is.name).describe("The comparisons that the cutoff was, or is to be, chosen on."),
    ...is.optional({
      in: is.name.describe("A category or a group. Without it: all rows."),
      cutoff: is.share.describe("The cutoff that was chosen."),
      target: is
        .between(1e-9, 1 - 1e-9, "a number from over 0 to under 1")
        .describe("In place of a cutoff: certify one for this agreement."),
      delta: is
        .between(1e-12, MOST_DELTA, `a number from over 0 to ${MOST_DELTA}`)
        .describe("The certificate's risk. Default: 0.05."),
    }),
  })
  .refine(
    (given) => (given.cutoff === undefined) !== (given.target === undefined),
    "needs either a cutoff or a target.",
  );

const MOST_COMPARISONS = 50;

export const STUDY = is
  .keys({
    comparisons: is.listOf(comparison).max(MOST_COMPARISONS, `has more than the limit of ${MOST_COMPARISONS}.`),
    ...is.optional({
      formatVersion: is.formatVersion,
      title: is.text,
      groups,
      evals: rows.min(1, is.expected("1 or more")).describe("How many evals one training run takes."),
      choices: is.listOf(choice).describe("Cutoffs chosen on some comparisons, to be tested on all."),
      history: z
        .boolean(is.expected("true or false"))
        .describe("Whether to ask git if the bar was committed first. Default: true."),
    }),
    ...settings,
  })
  .meta({ title: "recut study" });

/** A cutoff that was picked by looking at some comparisons: stated, or else certified for a target. */
export type Choice = z.output<typeof choice>;

export type StudyDocument = z.output<typeof STUDY>;
