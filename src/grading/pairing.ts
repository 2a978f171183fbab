import { InputError } from "../input-error.js";
import { list, plural, quote } from "../words.js";
import { type Disagreement, DisagreementList } from "./disagreements.js";
import { forEachPair, type Pair, type Runs } from "./join.js";
import type { InputInfo } from "./row.js";
import { haveSameVerdicts } from "./row-table.js";
import type { SettledRun } from "./run.js";
import { categoriesOf, checkOf, isCheckable, type Tally, TallyBuilder } from "./tally.js";

/** Two runs, joined and reduced to counts. Every analysis starts from one, and none reads a file again. */
export interface Pairing {
  readonly tally: Tally;
  /** Rows that a retry, or the rule for duplicates, replaced. */
  readonly superseded: number;
  readonly disagreements: readonly Disagreement[];
  readonly inputs: readonly InputInfo[];
  readonly warnings: readonly string[];
}

/** Things worth a warning that only show row by row. */
interface Oddities {
  categoryDiffers: number;
  staleLabels: number;
  noAnswer: number;
}

function noteOddities(oddities: Oddities, { cell, candidate, reference, labelIsStale }: Pair): void {
  if (labelIsStale) oddities.staleLabels += 1;
  if (!candidate || !reference) return;
  if (reference.category !== null && reference.category !== cell.category) oddities.categoryDiffers += 1;
  if (cell.step === "comparable" && (candidate.answerHash ?? reference.answerHash) === null) oddities.noAnswer += 1;
}

function requireCommonIds(run: SettledRun, other: SettledRun): void {
  for (const id of run.indexOf.keys()) if (other.indexOf.has(id)) return;
  const someIds = ({ input, table }: SettledRun): string =>
    `${input.name} has ${table.ids.slice(0, 3).map(quote).join(", ")} (from ${quote(input.fields.id)})`;
  throw new InputError(
    `No id is in both files: ${someIds(run)}, and ${someIds(other)}. Ids are compared as text. ` +
      "If another column names the question, give it: --field id=COLUMN, or --field reference.id=COLUMN for one side.",
  );
}

function warningsOn({ reference, candidate, repeat }: Runs, tally: Tally, oddities: Oddities): string[] {
  const warnings: string[] = [];
  const graded = reference ? [reference, candidate, ...(repeat ? [repeat] : [])] : [];
  const namesWithout = (field: string): string[] => [
    ...new Set(graded.filter((run) => !(field in run.input.fields)).map((run) => run.input.name)),
  ];
  if (namesWithout("answer").length > 0) {
    warnings.push(
      `There is no answer field in ${list(namesWithout("answer"))}, so the answers are taken to be identical. If they ` +
        "were generated twice, changed answers will look like grader disagreement: name the column with --field answer=COLUMN.",
    );
  } else if (oddities.noAnswer > 0) {
    warnings.push(`Both runs have an empty answer on ${plural(oddities.noAnswer, "row")}; these count as identical.`);
  }
  if (namesWithout("context").length > 0 && graded.some((run) => "context" in run.input.fields)) {
    warnings.push(`There is no context field in ${list(namesWithout("context"))}, so contexts were not compared.`);
  }
  if (oddities.categoryDiffers > 0) {
    warnings.push(
      `The two runs give ${plural(oddities.categoryDiffers, "id")} different categories. The candidate's are used; ` +
        "check that an id means the same question in both.",
    );
  }
  if (oddities.staleLabels > 0) {
    warnings.push(`Left out: ${plural(oddities.staleLabels, "label")} given to another answer than the candidate's.`);
  }
  const spellings = new Map<string, string[]>();
  for (const name of categoriesOf(tally)) {
    spellings.set(name.toLowerCase(), [...(spellings.get(name.toLowerCase()) ?? []), name]);
  }
  for (const names of spellings.values()) {
    if (names.length > 1)
      warnings.push(`The categories ${list(names.map(quote))} differ only in case, and are kept apart.`);
  }
  for (const run of [candidate, repeat]) {
    if (
      run?.input.sha256 &&
      run.input.sha256 === reference?.input.sha256 &&
      haveSameVerdicts(run.table, reference.table)
    ) {
      warnings.push(
        `The ${run.input.role} is the same file as the reference, with the same verdicts: it cannot disagree.`,
      );
    }
  }
  return warnings;
}

export function pairingOf(runs: Runs): Pairing {
  const { reference, candidate, repeat, questions } = runs;
  if (reference) requireCommonIds(reference, candidate);
  if (reference && repeat) requireCommonIds(reference, repeat);
  for (const table of questions) requireCommonIds(table, candidate);

  const builder = new TallyBuilder();
  const disagreements = new DisagreementList();
  const oddities: Oddities = { categoryDiffers: 0, staleLabels: 0, noAnswer: 0 };
  forEachPair(runs, (pair) => {
    const { id, cell } = pair;
    builder.add(cell);
    noteOddities(oddities, pair);
    if (isCheckable(cell) && cell.first !== null && cell.first !== checkOf(cell)) {
      const { category, probability, decidedBy, truth } = cell;
      const direction = cell.first === "pass" ? "lenient" : "strict";
      disagreements.add({ id, category, direction, probability, decidedBy, truth, answer: null });
    }
  });

  const tally = builder.finish();
  const all = [reference, candidate, repeat, ...questions].filter((run) => run !== undefined);
  return {
    tally,
    superseded: (reference?.superseded ?? 0) + candidate.superseded,
    disagreements: disagreements.finish(),
    inputs: all.map((run) => run.input),
    warnings: [...new Set([...all.flatMap((run) => run.warnings), ...warningsOn(runs, tally, oddities)])],
  };
}
