import { combinations } from "simple-statistics";
import { byText } from "../../base/words.js";
import { Composite } from "../../io/records/paths.js";
import { readName, toNumber } from "../../io/records/values.js";
import type { Column } from "./columns.js";

/** A column, or several together, that tells the rows apart. */
export interface IdColumn extends Column {
  readonly ids: ReadonlySet<string | null>;
}

export const NAMES_AN_ID = /\b(u{0,2}id|(q|doc|item|task)id)$|^key$/;
export const NAMES_A_QUESTION =
  /\b(inputs?|question|prompt|query|instruction|task|item|example|case|doc|document|article|passage)$/;
const NAMES_A_GROUP = /\b(model|system|criterion|metric|dataset|subset)$/;
const MOST_PARTS = 8;
const MOST_RETRIED = 0.05;

function mayBeId(value: unknown): boolean {
  if (value instanceof Composite) return value.parts.every(mayBeId);
  return typeof value === "string"
    ? value.trim() !== ""
    : typeof value === "bigint" || value instanceof Date || Number.isSafeInteger(value);
}

/** A later row with an empty id is that row's fault, and no reason to take another column. */
export function readOwnIds(values: readonly unknown[]): IdColumn["ids"] | undefined {
  return mayBeId(values[0]) ? new Set(values.filter(mayBeId).map((value) => readName(value, "id"))) : undefined;
}

/** Under an id's name, a few repeats may be retries, which the reader settles. */
function keepIfUnique(column: Column): IdColumn[] {
  const ids = new Set(column.values.map((value) => readName(value, "id")));
  const mostRepeats = NAMES_AN_ID.test(column.words) ? MOST_RETRIED * column.values.length : 0;
  return column.values.length - ids.size <= mostRepeats ? [{ ...column, ids }] : [];
}

/** The parts are sorted, so that files with their columns in another order get the same ids. */
function joinColumns(some: readonly Column[]): Column {
  const parts = some.toSorted((a, b) => byText(a.path, b.path));
  const values = (parts[0] as Column).values.map((_value, row) => new Composite(parts.map((part) => part.values[row])));
  return { path: parts.map(({ path }) => path).join("+"), words: "", values };
}

/** Only names show that a column belongs to the question: a verdict or an answer in an id would unpair the rows that differ. */
function isNamed({ words }: Column): boolean {
  return NAMES_AN_ID.test(words) || NAMES_A_QUESTION.test(words);
}

/** The unique columns; and where none is named for the question, the fewest that are unique together. */
export function listIdColumns(columns: readonly Column[]): IdColumn[] {
  const isMeasure = ({ values }: Column): boolean => values.some((value) => toNumber(value) % 1 > 0);
  const names = columns.filter((column) => column.values.every(mayBeId) && (isNamed(column) || !isMeasure(column)));
  const single = names.flatMap(keepIfUnique);
  const parts = names.filter((column) => isNamed(column) || NAMES_A_GROUP.test(column.words));
  if (single.some(isNamed) || parts.length > MOST_PARTS) return single;
  const join = (size: number): IdColumn[] => combinations(parts, size).map(joinColumns).flatMap(keepIfUnique);
  const pairs = join(2);
  return [...(pairs.length > 0 ? pairs : join(3)), ...single];
}

/** Of those that fit, the one that is named as an id or, failing any, the one that stands for the question. */
export function settleId(offers: readonly IdColumn[], fits: (offer: IdColumn) => boolean): IdColumn | undefined {
  const named = offers.filter((offer) => isNamed(offer) || offer.values[0] instanceof Composite).filter(fits);
  const ids = named.filter(({ words }) => NAMES_AN_ID.test(words));
  const [best, rival] = ids.length > 0 ? ids : named;
  return rival ? undefined : best;
}
