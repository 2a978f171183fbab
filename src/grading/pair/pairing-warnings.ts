import { InputError } from "../../base/input-error.js";
import { provesItself } from "../../base/instrument.js";
import { fieldOption, type Message, option, say } from "../../base/message.js";
import { onNearSpellings } from "../../base/near-spellings.js";
import { byText, count, list, plural, present, quote } from "../../base/words.js";
import { sum } from "../../stats/counts.js";
import { listNumbers } from "../read/number-column.js";
import { haveSameVerdicts } from "../read/row-table.js";
import type { SettledRun } from "../read/run.js";
import { warnOfOtherScorers } from "../read/run-checks.js";
import { idOf, listQuestions, type Questions } from "./join.js";
import type { PairKind } from "./pair-kind.js";
import { nameRows, type Runs } from "./runs.js";
import { countRows, listCategories, type Tally } from "./tally.js";

/** The rows of one kind of question, and those of them that have the same probability in both runs. */
interface KindCount {
  readonly own: PairKind;
  readonly rows: number;
  readonly withOneProbability: number;
}

const ODDITIES = {
  otherQuestions: ({ likeness }) => likeness === "otherQuestion",
  staleLabels: ({ labelIsStale }) => labelIsStale,
  overruledLabels: ({ labelIsOverruled }) => labelIsOverruled,
  firstPassInReference: ({ reference }) => reference?.decidedBy === "first",
  changed: ({ cell, likeness }) => cell.step === "answerChanged" && likeness !== "otherContext",
  changedInSpacing: ({ cell, likeness }) => cell.step === "answerChanged" && likeness === "spacing",
  noAnswer: ({ cell, likeness }) => cell.step === "comparable" && likeness === "bothEmpty",
  categoryDiffers: ({ cell, reference }) => (reference?.category ?? cell.category) !== cell.category,
  systemDiffers: ({ cell, reference }) => (reference?.system ?? cell.system) !== cell.system,
} satisfies Record<string, (kind: PairKind) => boolean>;

/** Counts of the rows that are worth a warning, and that the tally does not show. */
export interface Oddities extends Readonly<Record<keyof typeof ODDITIES, number>> {
  readonly otherQuestionExample: string | null;
  /** Comparable rows that have the same verdict and the same probability in both runs. */
  readonly twins: number;
}

export function findOddities(questions: Questions, counts: readonly KindCount[]): Oddities {
  const rows = Object.entries(ODDITIES).map(([name, holds]) => [
    name,
    sum(counts.map(({ own, rows }) => (holds(own) ? rows : 0))),
  ]);
  const agreeing = counts.filter(({ own: { cell } }) => cell.step === "comparable" && cell.final === cell.reference);
  const otherIds = listQuestions(questions, ODDITIES.otherQuestions).map((at) => idOf(questions, at));
  return {
    ...Object.fromEntries(rows),
    otherQuestionExample: otherIds.sort(byText)[0] ?? null,
    twins: sum(agreeing.map(({ withOneProbability }) => withOneProbability)),
  };
}

export function otherQuestionsMessage(runs: Runs, { otherQuestions, otherQuestionExample }: Oddities): Message {
  const example = nameRows(runs)(otherQuestionExample ?? "");
  return say`The two runs record different questions under ${plural(otherQuestions, "id")}, such as ${quote(example)}. These are not paired.
      If only the wording of the prompt changed, add ${fieldOption("question_hash", "")} to pair by id alone.`;
}

function onRows(runs: Runs, oddities: Oddities): Message[] {
  const { reference, candidate, repeat, sharedEncoding } = runs;
  const graded = reference ? [reference, candidate, ...(repeat ? [repeat] : [])] : [];
  const namesWithout = (field: string): string[] => [
    ...new Set(graded.filter((run) => !(field in run.input.fields)).map((run) => run.input.name)),
  ];
  return present([
    namesWithout("answer").length > 0 &&
      say`There is no answer field in ${list(namesWithout("answer"))}, so the answers are taken to be identical. If they
        were generated twice, changed answers will look like the judges' disagreement: name the column with ${fieldOption("answer")}.`,
    namesWithout("answer").length === 0 &&
      oddities.noAnswer > 0 &&
      `Both runs have an empty answer on ${plural(oddities.noAnswer, "row")}; these count as identical.`,
    namesWithout("context").length > 0 &&
      graded.some((run) => "context" in run.input.fields) &&
      `There is no context field in ${list(namesWithout("context"))}, so contexts were not compared.`,
    oddities.otherQuestions > 0 && otherQuestionsMessage(runs, oddities),
    oddities.changedInSpacing > oddities.changed / 10 &&
      `Of ${plural(oddities.changed, "changed answer")}, ${count(oddities.changedInSpacing)} differ only in line ends or outer spaces. They still count as changed; ` +
        "the likely cause is that one file was saved again by an editor or a spreadsheet.",
    sharedEncoding &&
      !/^utf-?8$/i.test(sharedEncoding) &&
      oddities.changed > 0 &&
      say`Both runs were read as ${sharedEncoding}, and ${plural(oddities.changed, "answer differs", "answers differ")} between them. If only one file has
        that encoding, the other is garbled: name the side, as in ${option("encoding", { candidate: sharedEncoding })}.`,
    oddities.categoryDiffers > 0 &&
      `The two runs give ${plural(oddities.categoryDiffers, "id")} different categories. The cheap judge's are used; ` +
        "check that an id means the same question in both.",
    oddities.systemDiffers > 0 &&
      say`The two runs give ${plural(oddities.systemDiffers, "id")} different systems, and the ranking uses the cheap judge's.
        Check that ${option("rankBy")} names what gave the answer, and not what graded it.`,
    oddities.overruledLabels > 0 &&
      say`On ${plural(oddities.overruledLabels, "row")} a side table has another label than the run, whose own is used. To use the side tables', add ${option("fields", { "candidate.truth": "" })}.`,
    oddities.staleLabels > 0 &&
      `Left out: ${plural(oddities.staleLabels, "label")} given to another answer than the one in the cheap judge's run.`,
  ]);
}

/** Counts as far as three. NaN is no probability. */
function countDistinct<Item>(items: Iterable<Item>, probabilityOf: (item: Item) => number): number {
  const levels = new Set<number>();
  for (const item of items) {
    const probability = probabilityOf(item);
    if (probability >= 0 && levels.add(probability).size > 2) break;
  }
  return levels.size;
}

/** A run's distinct probabilities, counted as far as three. */
export function countLevels({ table }: SettledRun): number {
  return countDistinct(listNumbers(table.probability), (probability) => probability);
}

/** The cheap judge's, from the tally, since an engine's rows each stand for many probabilities. */
function countCheapLevels(tally: Tally): number {
  return countDistinct(tally, ({ probability }) => probability ?? Number.NaN);
}

/** Two judges never share a whole spread of probabilities, so the files hold one run, however each was saved. */
export function areTwinFiles({ reference, candidate }: Runs, tally: Tally, { twins }: Oddities): boolean {
  const areTwoFiles = reference !== undefined && reference.input.sha256 !== candidate.input.sha256;
  const comparable = countRows(tally, ({ step }) => step === "comparable");
  return areTwoFiles && twins > 0 && twins === comparable && countCheapLevels(tally) > 2;
}

function onRoles({ reference, candidate, repeat }: Runs, tally: Tally, { firstPassInReference }: Oddities): string[] {
  if (reference?.input.role !== "reference") return [];
  const [own, repeated] = [reference.input.instruments[0], repeat?.input.instruments[0]];
  if (provesItself(own))
    throw new InputError(
      say`${reference.input.name} is a log of \`recut grade\`, whose verdicts are partly the cheap judge's own, so it cannot stand for the trusted judge. Give it alone.`,
    );
  if (own && repeated && own !== repeated) {
    throw new InputError(
      `The repeat was graded by ${quote(repeated)} and the trusted judge's run by ${quote(own)}, so it cannot show how far the trusted judge agrees with itself.`,
    );
  }
  const looksSwapped = firstPassInReference === 0 && countLevels(reference) > 2 && countCheapLevels(tally) <= 1;
  const isCopy = ({ input, table }: SettledRun): boolean =>
    input.sha256 !== null && input.sha256 === reference.input.sha256 && haveSameVerdicts(table, reference.table);
  return present([
    firstPassInReference > 0 &&
      `The trusted judge's run, ${reference.input.name}, is a two-stage log: a cheap judge gave ${plural(firstPassInReference, "verdict")} that are trusted here. Are the files swapped?`,
    looksSwapped &&
      `${reference.input.name} has a spread of probabilities and ${candidate.input.name} has not. If the files are swapped, so are lenient and strict: the trusted judge's run comes first.`,
    ...present([candidate, repeat])
      .filter(isCopy)
      .map(
        ({ input }) =>
          `The ${input.role === "repeat" ? "repeat" : "cheap judge's run"} is the same file as the trusted judge's run, with the same verdicts: it cannot disagree.`,
      ),
  ]);
}

export function warningsOn(runs: Runs, tally: Tally, oddities: Oddities): Message[] {
  const spellings = onNearSpellings("categories", listCategories(tally));
  const onScorers = warnOfOtherScorers(present([runs.reference, runs.candidate, runs.repeat]));
  return [...onScorers, ...onRows(runs, oddities), ...spellings, ...onRoles(runs, tally, oddities)];
}
