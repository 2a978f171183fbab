import { join } from "node:path";
import { stringify } from "yaml";
import { flag, type OptionSpec, type OptionsOf } from "../../../base/option-specs.js";
import { pathFlag } from "../../../base/parsers.js";
import { type ResultOf, toResult } from "../../../base/result.js";
import { requireAbsent, writeFiles } from "../../../io/files/write-files.js";
import { inline, pathFrom, readingText, schemaLine } from "../../bar/yaml-text.js";
import { hasProbabilities } from "../../measure/curve.js";
import { type nameRuns, PAIR_OPTIONS } from "../../pair/options.js";
import { pairRuns } from "../../pair/pair-runs.js";
import { listCategories } from "../../pair/tally.js";
import { READ_OPTIONS, type ReadOptions, readingIn } from "../../read/options.js";

export const INIT_OPTIONS = {
  out: flag("<folder>", "where to write them (default: here)", pathFlag),
  ...READ_OPTIONS,
  questions: PAIR_OPTIONS.questions as OptionSpec<readonly string[]>,
  repeat: PAIR_OPTIONS.repeat as OptionSpec<string>,
};
type InitOptions = OptionsOf<typeof INIT_OPTIONS> & ReturnType<typeof nameRuns>;

export interface InitResult extends ResultOf<"init"> {
  readonly study: string;
  readonly bar: string;
}

function barText(schema: string, categories: readonly string[], hasCutoff: boolean, reading: ReadOptions): string {
  const example = inline(categories[0] ?? "a-category");
  return `${schema}
# What the cheap judge must show. These numbers are placeholders: agree on yours, then run \`recut register\` on this file.
${categories.length > 0 ? `\n# The runs' categories: ${categories.slice(0, 50).map(inline).join(", ")}\n# groups:\n#   some: [${categories.slice(0, 2).map(inline).join(", ")}]\n` : ""}
# The cheap judge's verdict stands at or above this probability. By slice: { "*": 0.95, ${example}: 0.98 }
${hasCutoff ? "" : "# "}cutoffs: 0.95

criteria:
  # With "confidence: 0.95" the evidence must show it, and \`recut plan\` says how many rows that takes.
  - { minAgreement: 0.99 }
  # A handful of rows agrees by luck.
  - { minCompared: 100 }
  # In no category is the cheap judge significantly more generous than the trusted judge.
  ${reading.labels ? "# " : ""}- { each: category, notLenientAt: 0.05 }
  # - { in: ${example}, maxLenient: 1 }
  # - { minCoverage: 0.5 }
  # - { minAgreement: floor } # the trusted judge's agreement with itself; needs a repeated run
${readingText(reading)}`;
}

function studyText(schema: string, comparison: object): string {
  return `${schema}
# Run with \`recut study study.yaml --html report.html\`. Paths are relative to this file.
title: Two-stage grading

# Dollars a verdict, for calls with no recorded cost.
# prices: { first: 0.00003, reference: 0.014 }

comparisons:
  - name: first run
${stringify(comparison, { lineWidth: 0 }).trimEnd().replace(/^/gm, "    ")}
    bar: bar.yaml
    # alsoAt: [0.9, 0.99] # other cutoffs for the results table
    # recut: 0.98 # a stricter cutoff for the review, reported as chosen after looking

# Certify a cutoff on one comparison, and test it on the others.
# choices:
#   - { target: 0.99, chosenOn: first run }
`;
}

/** Writes a commented study and bar for the given runs. It shows no result, so the bar can still be set blind. */
export async function init({ out: folder = ".", ...options }: InitOptions): Promise<InitResult> {
  const [study, bar] = [join(folder, "study.yaml"), join(folder, "bar.yaml")];
  await requireAbsent([study, bar]);
  const { tally, inputs } = await pairRuns(options);
  const fromFolder = (path: string): string => pathFrom(folder, path);
  const identities = inputs.flatMap(({ role, instruments }) =>
    (role === "reference" || role === "candidate") && instruments[0] ? [[role, instruments[0]]] : [],
  );
  const comparison = {
    reference: options.reference && fromFolder(options.reference),
    candidate: fromFolder(options.candidate),
    repeat: options.repeat && fromFolder(options.repeat),
    questions: options.questions?.map(fromFolder),
    instruments: identities.length > 0 ? Object.fromEntries(identities) : undefined,
  };
  await writeFiles([
    [bar, barText(schemaLine("bar", folder), listCategories(tally), hasProbabilities(tally), readingIn(options))],
    [study, studyText(schemaLine("study", folder), comparison)],
  ]);
  return toResult("init", { study, bar, inputs, warnings: [] });
}
