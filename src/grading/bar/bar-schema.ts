import { z } from "zod";
import { list } from "../../base/words.js";
import { LIMIT_TESTS } from "../proof/limit.js";
import { TESTS } from "./bar.js";
import * as is from "./schema-parts.js";
export const rows = z.int(is.expected("a whole number")).min(0, is.expected("zero or more"));
const label = is.either([z.string(), z.number(), z.boolean()], "a label");
const cutoff = is.either([is.share, z.literal("never")], "a number from 0 to 1, or never");
export const cutoffs = is.either(
  [is.share, z.literal("never"), is.byName(cutoff)],
  "a number from 0 to 1, or one for each slice",
);
export const groups = is.byName(is.listOf(is.name)).describe("Named sets of categories.");

const expression = z.string(is.expected("a JMESPath expression, in quotes"));

export const reading = {
  rows: is
    .either([expression, is.byName(expression)], "a JMESPath expression, in quotes")
    .describe("JMESPath that gives each record's rows; or one for each side: { candidate: results }."),
  derive: is.byName(expression).describe("Columns to add by JMESPath, such as { verdict: 'grades[0].passed' }."),
  fields: is.byName(z.string(is.expected("a column's path"))).describe("Where each field is, such as { id: item_id }."),
  select: is.byName(label).describe("Picks one run from a file that holds several."),
  pass: is.oneOrMore(label).describe("Labels that pass."),
  fail: is.oneOrMore(label).describe("Labels that fail."),
  passAt: is
    .either([z.number(), is.byName(z.number(is.expected("a number")))], "a number")
    .describe("The lowest numeric score that passes; or one for the reference and one for the candidate."),
  verdictKey: is
    .either([is.text, is.byName(is.text)], "a key's name")
    .describe("The key or heading under which a judge's reply gives its verdict; or one for each side."),
  scale: is.listOf(label).describe("Ordered verdicts, worst first: [1, 2, 3, 4, 5]."),
  labels: is.listOf(label).describe("Verdicts with no order."),
  tolerance: rows.describe("On a scale, how many steps apart two verdicts may be and still agree. Default: 0."),
  duplicates: z
    .enum(["first", "last"], is.expected("first or last"))
    .describe("The row that stands for a repeated id."),
  encoding: is
    .either([is.text, is.byName(is.text)], "an encoding's name")
    .describe("For text that is not UTF-8; or one for each side: { candidate: windows-1252 }."),
  format: is.text.describe("Overrides the format that is recognised."),
};

const limit = is.between(0, 0.999999, "a number from 0 to under 1, such as 0.01 for 1%");

const criterion = is
  .keys(
    is.optional({
      in: is.name.describe("A category or a group. Without this or `each`: all rows."),
      each: z.enum(["category", "group"], is.expected("category or group")).describe("Judges each one by itself."),
      minAgreement: is
        .either([is.share, z.literal("floor")], "a number from 0 to 1, or floor")
        .describe("The least agreement with the reference. `floor` is the reference's own, from a repeated run."),
      maxFlipped: limit.describe("The largest share of all verdicts that may differ from the reference's."),
      maxShift: limit.describe("The most that the pass rate may move, up or down."),
      maxMissed: limit.describe("The largest share of the reference's fails that may pass."),
      confidence: is
        .between(0.75, 0.999999, "a number from 0.75 to under 1")
        .describe("Lets one-sided bounds decide minAgreement, maxFlipped, maxShift and maxMissed."),
      notLenientAt: is
        .between(1e-12, 0.5, "a p-value from over 0 to 0.5")
        .describe("Fails where lenient errors outnumber strict ones with a p-value under this."),
      maxLenient: rows.describe("The most lenient errors."),
      minCoverage: is.share.describe("The least share of rows that the first pass handles."),
      minCompared: rows.describe("The fewest compared rows."),
    }),
  )
  .refine((given) => TESTS.some((test) => given[test] !== undefined), `tests nothing. Add one of ${list([...TESTS])}.`)
  .refine((given) => given.in === undefined || given.each === undefined, "has both `in` and `each`. Keep one.")
  .refine(
    (given) => given.confidence === undefined || LIMIT_TESTS.some((test) => given[test] !== undefined),
    "has a confidence but no minAgreement, maxFlipped, maxShift or maxMissed.",
  );

export const BAR = is
  .keys({
    criteria: is.listOf(criterion).describe("All must hold."),
    ...is.optional({
      formatVersion: is.formatVersion,
      groups,
      cutoffs: cutoffs.describe(
        'By category or group, with "*" for the rest. A slice without one goes to the reference.',
      ),
      maxUngraded: is.share.describe("Past this share of ungraded rows the review is inconclusive. Default: 0.05."),
      maxUnjoined: is.share.describe(
        "Past this share of either run without a partner the review is inconclusive. Default: 0.05.",
      ),
      ...reading,
      chosenOn: z
        .array(z.string(is.expected("a file's SHA-256")), is.expected("a list of SHA-256 fingerprints"))
        .describe("The runs that the cutoffs were chosen on, which a review marks as already seen."),
      readsLogs: z
        .boolean(is.expected("true or false"))
        .describe("False where the reading options describe offline runs, and not a live log that is read alone."),
    }),
  })
  .meta({ title: "recut pass bar" });

export type BarDocument = z.output<typeof BAR>;
