import { z } from "zod";
import { nameFlag } from "../../base/flags.js";
import { list } from "../../base/words.js";
import { LIMIT_TESTS } from "../proof/limit.js";
import { READ_OPTIONS, type ReadOptions } from "../read/options.js";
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

/** Gives each reading option its line of help. */
function describeReading<Shape extends Record<keyof ReadOptions, z.ZodType>>(shape: Shape): Shape {
  const described = Object.entries(shape).map(([name, schema]) => {
    const { help, usage } = READ_OPTIONS[name as keyof ReadOptions];
    return [name, schema.describe(`${help[0]?.toUpperCase()}${help.slice(1)}. As a flag: ${nameFlag(name)} ${usage}`)];
  });
  return Object.fromEntries(described);
}

export const reading = describeReading({
  rows: is.either([expression, is.byName(expression)], "a JMESPath expression, in quotes"),
  derive: is.byName(expression),
  fields: is.byName(z.string(is.expected("a column's path"))),
  select: is.byName(label),
  pass: is.oneOrMore(label),
  fail: is.oneOrMore(label),
  passAt: is.either([z.number(), is.byName(z.number(is.expected("a number")))], "a number"),
  verdictKey: is.either([is.text, is.byName(is.text)], "a key's name"),
  scale: is.listOf(label),
  labels: is.listOf(label),
  tolerance: rows,
  duplicates: z.enum(["first", "last"], is.expected("first or last")),
  encoding: is.either([is.text, is.byName(is.text)], "an encoding's name"),
  format: is.text,
});

const limit = is.between(0, 0.999999, "a number from 0 to under 1, such as 0.01 for 1%");

const criterion = is
  .keys(
    is.optional({
      in: is.name.describe("A category or a group. Without this or `each`: all rows."),
      each: z.enum(["category", "group"], is.expected("category or group")).describe("Judges each one by itself."),
      minAgreement: is
        .either([is.share, z.literal("floor")], "a number from 0 to 1, or floor")
        .describe("The least agreement with the trusted judge. `floor` is that judge's own, from a repeated run."),
      maxFlipped: limit.describe("The largest share of all verdicts that may differ from the trusted judge's."),
      maxShift: limit.describe("The most that the pass rate may move, up or down."),
      maxMissed: limit.describe("The largest share of the trusted judge's fails that may pass."),
      confidence: is
        .between(0.75, 0.999999, "a number from 0.75 to under 1")
        .describe("Lets one-sided bounds decide minAgreement, maxFlipped, maxShift and maxMissed."),
      notLenientAt: is
        .between(1e-12, 0.5, "a p-value from over 0 to 0.5")
        .describe("Fails where lenient errors outnumber strict ones with a p-value under this."),
      maxLenient: rows.describe("The most lenient errors."),
      minCoverage: is.share.describe("The least share of rows that the cheap judge handles."),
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
        'By category or group, with "*" for the rest. A slice without one goes to the trusted judge.',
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

/** What a two-stage grader must show, written down before its results are seen. */
export type Bar = z.output<typeof BAR>;

/** Where it applies, and the bound of each test that it has. */
export type Criterion = z.output<typeof criterion>;
