import { InputError } from "../../base/input-error.js";
import { fieldOption, type Message, option, say } from "../../base/message.js";
import { count, list, plural, present, quote } from "../../base/words.js";
import { sum } from "../../stats/counts.js";
import { isRated } from "../read/ratings.js";
import { categoryOf } from "../read/row.js";
import type { SettledRun } from "../read/run.js";
import type { PairOptions } from "./options.js";
import { type Cell, canBeLabelled, countRows, type Tally, type WholeTally } from "./tally.js";
import { mergeCells } from "./tally-builder.js";

// People mostly label the rows that look wrong. So labels speak for other rows only where they are known to be a fair
// draw: a sheet from `sample`, a label on every row, or the user's word.

export type LabelDrawOptions = Pick<PairOptions, "randomLabels">;

/** A few retried rows may join a category after the draw. They can move its score by no more than their share. */
const MOST_GROWTH = 1.01;

/** The text "false" must not pass for the user's word. */
export function readRandomLabels({ randomLabels = false }: LabelDrawOptions): boolean {
  if (typeof randomLabels === "boolean") return randomLabels;
  throw new InputError(say`${option("randomLabels")} is ${quote(randomLabels)}; expected true or false.`);
}

export function requireLabels(hasLabels: boolean): void {
  if (hasLabels) return;
  throw new InputError(
    say`${option("randomLabels")} governs nothing: there are no labels. Leave it out, or give the runs with ${option("questions")} or ${fieldOption("truth")}.`,
  );
}

/** A row on which the raters tie counts as a drawn row that was left blank. */
export function takeLabelsAsDrawn(tally: Tally): WholeTally {
  return mergeCells(tally.map((cell) => (isRated(cell) ? { ...cell, drawnForLabel: true } : cell)));
}

/** The categories that now have rows which no sheet could have drawn. Only seals can show that. */
function findOutgrown(tally: Tally, sheets: readonly SettledRun[]): Set<string> {
  if (sheets.length === 0 || sheets.some(({ seal }) => !seal)) return new Set();
  const sizes = new Map<string, number>();
  for (const cell of tally)
    if (canBeLabelled(cell)) sizes.set(categoryOf(cell), (sizes.get(categoryOf(cell)) ?? 0) + cell.rows);
  const isOutgrown = ([category, size]: [string, number]): boolean => {
    const pool = sum(sheets.map(({ seal }) => seal?.pools.get(category) ?? 0));
    return pool > 0 && size > MOST_GROWTH * pool;
  };
  return new Set([...sizes].filter(isOutgrown).map(([category]) => category));
}

/** The join marks the rows of sheets as drawn. This adds the user's word, and takes back what the seals disprove. */
export function settleLabelDraw(
  tally: WholeTally,
  { questions, randomLabels }: LabelDrawOptions & { readonly questions: readonly SettledRun[] },
): { tally: WholeTally; warnings: Message[] } {
  const onBroken = questions
    .filter(({ seal }) => seal?.isIntact === false)
    .map(
      ({ input }) =>
        `${input.name} no longer matches its seal: rows, or its answer_hash column, were added, removed or changed. ` +
        "Its labels may not be a random draw, or may be of other answers. Restore it, and leave blank what cannot be labelled.",
    );
  const isRatedThroughout = tally.some(({ ratings }) => ratings !== null) && tally.filter(canBeLabelled).every(isRated);
  if (randomLabels || isRatedThroughout) return { tally: takeLabelsAsDrawn(tally), warnings: onBroken };
  const sheets = questions.filter(({ input, seal }) => "answer_hash" in input.fields && seal?.isIntact !== false);
  const outgrown = findOutgrown(tally, sheets);
  if (outgrown.size === 0) return { tally, warnings: onBroken };
  const where = tally.some(({ category }) => category !== null) ? ` in ${list([...outgrown], 5, quote)}` : "";
  const undraw = (cell: Cell): Cell => (outgrown.has(categoryOf(cell)) ? { ...cell, drawnForLabel: false } : cell);
  return {
    tally: mergeCells(tally.map(undraw)),
    warnings: [
      ...onBroken,
      `${list(sheets, 3, ({ input }) => input.name)} was drawn from fewer rows than there are now${where}, so it is no random draw of these. ` +
        "Give the runs that it was drawn from, or draw again.",
    ],
  };
}

function isUndrawnLabel({ truth, drawnForLabel }: Cell): boolean {
  return truth !== null && !drawnForLabel;
}

/** The rows that labels may speak for, less the labels that are not known to be a fair draw. */
export function selectDrawnLabels(tally: Tally): Tally {
  const cells = tally.filter(canBeLabelled);
  if (cells.every(({ truth }) => truth !== null)) return cells;
  return cells.map((cell) => (isUndrawnLabel(cell) ? { ...cell, truth: null } : cell));
}

export function warnOfUndrawnLabels(tally: Tally): Message[] {
  const countLabels = (cells: Tally): number => countRows(cells, (cell) => canBeLabelled(cell) && cell.truth !== null);
  const labels = countLabels(tally);
  const undrawn = labels === 0 ? 0 : labels - countLabels(selectDrawnLabels(tally));
  const subject =
    undrawn === labels ? `The ${plural(labels, "label")}` : `${count(undrawn)} of the ${count(labels)} labels`;
  return present([
    undrawn > 0 &&
      say`${subject} cannot correct a score or give an accuracy: nothing shows a random draw, and people mostly label the rows that look wrong.
        If they were drawn at random from all of these rows, add ${option("randomLabels")}. If not, draw some with \`recut sample\`.`,
  ]);
}
