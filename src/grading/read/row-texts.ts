import { isRecord } from "../../base/objects.js";
import { shorten, shortenMiddle } from "../../base/words.js";
import { HARNESSES } from "../../harnesses/harnesses.js";
import { FieldFinder } from "../../io/records/field-finder.js";
import type { Source } from "../../io/records/records.js";
import { exactText, isError, unwrapped } from "../../io/records/values.js";
import { tryJson } from "../../responses/json-values.js";
import { interpretResponse } from "../../responses/shapes.js";
import { buildVocabulary, type Vocabulary } from "../../responses/vocabulary.js";
import { revisitRows } from "./read-run.js";
import { AT, type NamedRow } from "./row-builder.js";
import type { SettledRun } from "./run.js";
import type { FoundRecord } from "./totals-filter.js";

/** What an analyst reads of a row, to see why it got its verdict. */
export type RowTexts = Readonly<Record<"question" | "answer" | "explanation", string | null>>;

const LONGEST_TEXT = 1500;

/** A judge often concludes at its end, so an explanation loses its middle. */
function toShown(value: unknown, cut: typeof shorten = shorten): string | null {
  return cut(exactText(value), LONGEST_TEXT) || null;
}

/** The judge's own words, where a row's verdict is read from its reply. */
function findReplyText(verdict: unknown, vocabulary: Vocabulary): string | undefined {
  const response = unwrapped(verdict);
  if (Array.isArray(response)) return undefined;
  const reading = interpretResponse(response, vocabulary);
  const text = reading ? "text" in reading && reading.text : exactText(verdict);
  const json = text ? tryJson(text) : undefined;
  const plain = isRecord(json)
    ? Object.entries(json)
        .map(([key, value]) => `${key}: ${exactText(value)}`)
        .join("\n")
    : text;
  return plain && /\S\s+\S+\s+\S/.test(plain) ? plain : undefined;
}

/** Reads a run again for the texts of some rows. A column comes first, then what a harness or a reply recorded. */
export async function readTexts(
  source: Source,
  run: SettledRun,
  ids: ReadonlySet<string>,
): Promise<Map<string, RowTexts>> {
  const [finder, vocabulary] = [new FieldFinder(run.plan.shownFields), buildVocabulary(run.plan.rules)];
  const harness = HARNESSES.find(({ name }) => name === run.harness);
  const texts = new Map<string, RowTexts>();
  function visit({ record, values }: FoundRecord, { id }: NamedRow): void {
    const [question, explanation] = finder.find(record);
    if (!ids.has(id)) return;
    const told = harness?.tell?.(record);
    const isRead = !isError(values[AT.error]);
    texts.set(id, {
      question: toShown(question ?? told?.question ?? values[AT.context]),
      answer: toShown(values[AT.answer]),
      explanation: toShown(
        explanation ?? told?.explanation ?? (isRead ? findReplyText(values[AT.verdict], vocabulary) : null),
        shortenMiddle,
      ),
    });
  }
  await revisitRows(source, run, visit, true);
  return texts;
}
