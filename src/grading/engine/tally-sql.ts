import { present } from "../../base/words.js";
import type { FieldName } from "../read/options.js";
import { PICODOLLARS } from "../read/row.js";
import { TOTAL } from "../read/totals-filter.js";
import {
  COMPARED_FIELDS,
  MAY_BE_REPLY,
  presenceColumn,
  SUMMED,
  SUMMED_FIELDS,
  VERDICT_FIELDS,
  WITHHELD,
} from "./count-columns.js";
import type { Column, ColumnReader, Dialect } from "./dialects.js";

// The one query behind `tally --sql` and the engine. It joins and groups, and leaves what a value means to recut.

/** One run, as a query reads it. */
export interface RunTable {
  /** "reference", "candidate", "repeat" or "questions1". */
  readonly side: string;
  readonly from: string;
  readonly reader: ColumnReader;
  readonly id: readonly Column[];
  readonly fields: ReadonlyMap<FieldName, Column>;
  /** Set where the counts leave the engine, and judges' replies must not. */
  readonly withholdsReplies?: boolean;
  /** Set where texts are compared by their JSON. The reader then gives no `text` of a compared string that is sure to be tidy. */
  readonly comparesJson?: boolean;
  /** Columns of `from` that are grouped by as they are. */
  readonly ownKeys?: readonly string[];
}

/** SQL expressions, by the name that each is given. */
export type Selection = Readonly<Record<string, string>>;

/** What JavaScript's `trim` takes for space: single characters, and ranges. */
const SPACES = "0009-000d 0020 00a0 1680 2000-200a 2028 2029 202f 205f 3000 feff";
/** Text that may be an engine's spelling of a list, an object or a float. */
const MAY_BE_TYPED = "^([\\[{]|(?:nan|NaN|-?inf|-?Infinity)$|-?[0-9]+[.eE])";
const LATER_ITEM_IS_NOT_TEXT = '[^\\\\]", ?[^" ]';
const PLAIN_AMOUNT = "^[0-9]+([.][0-9]+)?([eE][-+]?[0-9]+)?$";
const UTC = "(Z|[+-]00:00)";
const DAY_OF_ANY_YEAR = "(0[1-9]|1[0-2])-(0[1-9]|1[0-9]|2[0-8])|(0[13-9]|1[0-2])-(29|30)|(0[13578]|1[02])-31";
const DAY = `([0-9]{4}-(${DAY_OF_ANY_YEAR})|([0-9]{2}(0[48]|[2468][048]|[13579][26])|2000)-02-29)`;
const INSTANT_IN_UTC = `^${DAY}[T ]([01][0-9]|2[0-3])(:[0-5][0-9]){2}([.][0-9]{1,3}0*)?${UTC}?$`;
/** All that `foldInstants` may spell anew. */
const ANY_INSTANT =
  "(^|[+])[0-9]{4}(-[0-9]{2}){2}[T ][0-9]{2}(:[0-9]{2}){2}([.][0-9]{1,3}0*)?\\\\?(Z|[+-][0-9]{2}:[0-9]{2})?($|[+])";
/** What `isError` takes for no error: as text, and as the JSON of a zero or of a list or struct of nulls. */
const NO_ERROR = {
  text: "(?i)^(nan|null|none|na|n/a|#n/a|<na>|\\\\n|false|no|0|0[.]0|\\{\\}|\\[\\])?$",
  json: '^(-?0([.]0+)?|[\\[{](("([^"\\\\]|\\\\.)*": ?)?(null|NaN),? ?)*[\\]}])$',
};

export function select(columns: Selection): string {
  const lines = Object.entries(columns).map(([name, sql]) => (name === sql ? name : `${sql} AS ${name}`));
  return `SELECT\n  ${lines.join(",\n  ")}`;
}

function byName(names: readonly string[], write = (name: string): string => name): Selection {
  return Object.fromEntries(names.map((name) => [name, write(name)]));
}

function spacePattern(dialect: Dialect): string {
  return `[${SPACES.replace(/(\w{4}) ?/g, (_all, hex: string) => dialect.character(hex))}]`;
}

function trim(text: string, dialect: Dialect): string {
  const space = spacePattern(dialect);
  return dialect.replaceAll(dialect.replaceAll(text, `^${space}+`, "''"), `${space}+$`, "''");
}

/** True where the text is not a string's own. The cheap test comes first, and spares most rows the JSON. */
function isTyped(column: Column, { reader }: RunTable, dialect: Dialect): string {
  const mayBeTyped = dialect.matches(reader.text(column), MAY_BE_TYPED);
  if (reader.isString) return `CASE WHEN ${reader.isString(column)} THEN FALSE ELSE COALESCE(${mayBeTyped}, FALSE) END`;
  return `CASE WHEN ${mayBeTyped} THEN SUBSTRING(${reader.json(column)}, 1, 1) <> '"' ELSE FALSE END`;
}

/** As `foldInstants` spells a time in UTC. It goes by the text, since each engine has its own rules for dates. */
function foldInstant(text: string, dialect: Dialect): string {
  const fraction = dialect.replaceAll(`SUBSTRING(${text}, 20)`, `^[.]|${UTC}$`, "''");
  const spelt = `SUBSTRING(${text}, 1, 10) || 'T' || SUBSTRING(${text}, 12, 8) || '.' || RPAD(${fraction}, 3, '0') || 'Z'`;
  return `REPLACE(${spelt}, 'T00:00:00.000Z', '')`;
}

/** One column of an id, and whether the default reader could spell it otherwise. */
function selectIdPart(column: Column, run: RunTable, dialect: Dialect): { text: string; isOdd: string } {
  const raw = run.reader.text(column);
  const tidied = `NULLIF(${trim(dialect.compose(raw), dialect)}, '')`;
  const text = `CASE WHEN ${dialect.isTidy(raw)} THEN ${raw} ELSE ${tidied} END`;
  // The cheap test comes first, and spares most rows the patterns.
  const [hasColon, isInUtc] = [`POSITION(':' IN ${raw}) > 0`, dialect.matches(text, INSTANT_IN_UTC)];
  const isOtherInstant = `${hasColon} AND ${dialect.matches(text, ANY_INSTANT)} AND NOT ${isInUtc}`;
  return {
    text: `CASE WHEN ${hasColon} AND ${isInUtc} THEN ${foldInstant(text, dialect)} ELSE ${text} END`,
    isOdd: `CASE WHEN ${isOtherInstant} THEN TRUE ELSE ${isTyped(column, run, dialect)} END`,
  };
}

/** The id as `readName` gives it. */
function selectId(run: RunTable, dialect: Dialect): Selection {
  const selected = run.id.map((column) => selectIdPart(column, run, dialect));
  const parts = selected.map(({ text }) => text);
  const escapePart = (part: string): string =>
    `REPLACE(REPLACE(COALESCE(${part}, ''), CHR(92), CHR(92) || CHR(92)), '+', CHR(92) || '+')`;
  const composite = `NULLIF(${parts.map(escapePart).join(" || '+' || ")}, '${"+".repeat(parts.length - 1)}')`;
  const isOdd = selected.map((part) => part.isOdd).join(" OR ");
  return { id: parts.length > 1 ? composite : (parts[0] as string), id_is_odd: isOdd };
}

function selectCompared(name: string, column: Column, run: RunTable, dialect: Dialect): Selection {
  const [text, json, typed] = [run.reader.text(column), run.reader.json(column), isTyped(column, run, dialect)];
  const space = spacePattern(dialect);
  const hasSpacing = [
    `(ASCII(${text}) NOT BETWEEN 33 AND 126 AND ${dialect.matches(text, `^${space}`)})`,
    dialect.matches(text, `${space}$`),
  ];
  const plainEnds = dialect.replaceAll(trim(text, dialect), "\\r\\n?", "CHR(10)");
  const isListOfText = `(SUBSTRING(${json}, 1, 2) IN ('["', '[]') AND NOT ${dialect.matches(json, LATER_ITEM_IS_NOT_TEXT)})`;
  const digest = (sql: string): string => dialect.digest(run.comparesJson ? `CAST(to_json(${sql}) AS VARCHAR)` : sql);
  const cases = present([
    run.comparesJson && `WHEN ${text} IS NULL AND ${run.reader.isString?.(column)} THEN ${dialect.digest(json)}`,
    `WHEN ${typed} THEN ${digest(json)}`,
    `WHEN ${text} <> '' THEN ${digest(text)}`,
  ]);
  return {
    [name]: `CASE ${cases.join(" ")} END`,
    [`${name}_trimmed`]: `CASE WHEN ${hasSpacing.join(" OR ")} OR POSITION(CHR(13) IN ${text}) > 0 THEN ${digest(`NULLIF(${plainEnds}, '')`)} END`,
    [`${name}_is_odd`]: `CASE WHEN ${typed} THEN NOT ${isListOfText} ELSE FALSE END`,
  };
}

function selectSummed(name: string, column: Column, { reader }: RunTable, dialect: Dialect): Selection {
  const isPlain = dialect.matches(reader.text(column), PLAIN_AMOUNT);
  const amount = `CAST(${reader.text(column)} AS ${dialect.doubleType})`;
  return {
    [name]: `CASE WHEN ${isPlain} THEN CASE WHEN ${amount} = 0 THEN '0' ELSE '${SUMMED}' END ELSE ${reader.json(column)} END`,
    [`${name}_sum`]: `CASE WHEN ${isPlain} THEN CAST(FLOOR(${amount} * ${PICODOLLARS} + 0.5) AS DECIMAL(38, 0)) END`,
  };
}

/** Only whether there is one: an error's text may quote the answer, or a key. */
function selectError(column: Column, { reader }: RunTable, dialect: Dialect): string {
  const [text, json] = [reader.text(column), reader.json(column)];
  const isClear = `${text} IS NULL OR ${dialect.matches(trim(text, dialect), NO_ERROR.text)} OR ${dialect.matches(json, NO_ERROR.json)}`;
  return `CASE WHEN ${isClear} THEN 'null' ELSE 'true' END`;
}

/** Beside an error a verdict is never read, and its cell may repeat the error. A recorded response still gives its probability. */
function selectVerdict(field: FieldName, column: Column, run: RunTable, dialect: Dialect): string {
  const [json, error] = [run.reader.json(column), run.fields.get("error")];
  const isUnread =
    error &&
    (field === "verdict" || field === "first_verdict") &&
    `${selectError(error, run, dialect)} = 'true' AND NOT ${dialect.matches(json, '^"?[\\[{]')}`;
  const cases = present([
    isUnread && `WHEN ${isUnread} THEN 'null'`,
    `WHEN ${dialect.matches(json, MAY_BE_REPLY)} THEN '${WITHHELD}'`,
  ]);
  return `CASE ${cases.join(" ")} ELSE ${json} END`;
}

/** The id of a row that may be one of totals. Such a row gets a line of its own, for recut to judge. */
export function selectTotalId(id: string, dialect: Dialect): string {
  return `CASE WHEN ${dialect.matches(id, `(?i)${TOTAL.source}`)} THEN ${id} END`;
}

/** One line for each of a run's rows, with no long text. */
export function writeRunSql(run: RunTable, dialect: Dialect): string {
  const fields = [...run.fields].map(([field, column]) => {
    const name = `${run.side}_${field}`;
    if (COMPARED_FIELDS.includes(field)) return selectCompared(name, column, run, dialect);
    if (SUMMED_FIELDS.includes(field)) return selectSummed(name, column, run, dialect);
    if (field === "error") return { [name]: selectError(column, run, dialect) };
    const isGuarded = run.withholdsReplies && VERDICT_FIELDS.includes(field);
    return { [name]: isGuarded ? selectVerdict(field, column, run, dialect) : run.reader.json(column) };
  });
  return `${select(Object.assign(selectId(run, dialect), ...fields, byName(run.ownKeys ?? [])))}\nFROM ${run.from}`;
}

function compareWithReference(name: string, trusted: string | undefined): string {
  if (name === trusted) return `CASE WHEN ${name} IS NOT NULL THEN 'same' END`;
  if (trusted === undefined) return `CASE WHEN ${name} IS NOT NULL THEN 'other' END`;
  const trimmed = (own: string): string => `COALESCE(${own}_trimmed, ${own})`;
  return (
    `CASE WHEN ${name} = ${trusted} AND ${name}_is_odd = ${trusted}_is_odd THEN 'same' ` +
    `WHEN ${name}_is_odd OR ${trusted}_is_odd THEN 'unknown' ` +
    `WHEN ${trimmed(name)} = ${trimmed(trusted)} THEN 'spacing' WHEN ${name} IS NOT NULL THEN 'other' END`
  );
}

/** A bill is the row's cost less its other part, and never under zero. Sums split so only where rows split alike. */
function keepBillsApart(part: string, whole: string): Selection {
  const areGiven = `${part} <> 'null' AND ${whole} <> 'null'`;
  return {
    [`${part}_is_over`]: `${part}_sum > ${whole}_sum`,
    // SQL cannot compare an amount such as "$0.01", so each value of the other gets a line.
    [`${part}_beside_text`]: `CASE WHEN ${areGiven} AND (${part}_sum IS NULL OR ${whole}_sum IS NULL) THEN COALESCE(${part}_sum, ${whole}_sum) END`,
  };
}

/** What one run adds to the key that questions are grouped by. */
function selectKeys({ side, fields, ownKeys = [] }: RunTable, reference: RunTable | undefined): Selection {
  const keys: Record<string, string> = {
    ...byName(ownKeys),
    [presenceColumn(side)]:
      `CASE WHEN ${side}_rows.id_is_odd THEN 'odd id' WHEN ${side}_rows.id IS NULL AND ${side}_rows.copies > 0 THEN 'no id' ` +
      `WHEN ${side}_rows.copies > 1 THEN 'repeated' WHEN ${side}_rows.copies = 1 THEN 'once' END`,
  };
  for (const field of fields.keys()) {
    const [name, trusted] = [`${side}_${field}`, reference?.fields.has(field) ? `reference_${field}` : undefined];
    keys[name] = COMPARED_FIELDS.includes(field) ? compareWithReference(name, trusted) : name;
    if (field !== "cost" && SUMMED_FIELDS.includes(field) && fields.has("cost"))
      Object.assign(keys, keepBillsApart(name, `${side}_cost`));
  }
  return keys;
}

/** A repeated id joins nothing, since many rows against many could fill any engine. It shows in the counts. */
function joinRuns(runs: readonly RunTable[]): string {
  const joinKey = ({ side }: RunTable): string => `CASE WHEN ${side}_rows.copies = 1 THEN ${side}_rows.id END`;
  const tables = runs.map((run, index) => {
    const earlier = `COALESCE(${runs.slice(0, index).map(joinKey).join(", ")})`;
    return index === 0 ? `FROM ${run.side}_rows` : `FULL JOIN ${run.side}_rows ON ${joinKey(run)} = ${earlier}`;
  });
  return tables.join("\n");
}

/** What a query has beyond the counts. Its totals may use `question_id`. */
export interface Additions {
  readonly keys?: (questionId: string) => Selection;
  /** More of each question, for the totals to use. */
  readonly carried?: Selection;
  readonly totals?: Selection;
  /** Stops a join that repeated ids would blow up, where `copies` is not known. */
  readonly mostPairs?: number;
}

/** Joins the tables `SIDE_rows`, each a run's lines with the `copies` of its id, and counts the questions that are alike. */
export function writeCountSql(runs: readonly RunTable[], dialect: Dialect, more: Additions): string {
  const reference = runs.find(({ side }) => side === "reference");
  const questionId = `COALESCE(${runs.map(({ side }) => `${side}_rows.id`).join(", ")})`;
  const keys: Selection = Object.assign({}, ...runs.map((run) => selectKeys(run, reference)), more.keys?.(questionId));
  const sums = runs.flatMap(({ side, fields }) =>
    present(SUMMED_FIELDS.map((field) => fields.has(field) && `${side}_${field}_sum`)),
  );
  const limit = more.mostPairs === undefined ? "" : ` LIMIT ${more.mostPairs}`;
  const pairs = `${select({ question_id: questionId, ...keys, ...byName(sums), ...more.carried })}\n${joinRuns(runs)}${limit}`;
  const counts = select({
    ...byName(Object.keys(keys)),
    row_count: "COUNT(*)",
    ...byName(sums, (name) => `CAST(SUM(${name}) AS ${dialect.textType})`),
    ...more.totals,
  });
  return `${counts}\nFROM (\n${pairs}\n) pairs\nGROUP BY ${Object.keys(keys).join(", ")}`;
}

/** The whole of it, as one statement. */
export function writeTallySql(runs: readonly RunTable[], dialect: Dialect, more: Additions): string {
  const tables = runs.flatMap((run) => [
    `${run.side}_fields AS (\n${writeRunSql(run, dialect)}\n)`,
    `${run.side}_rows AS (SELECT *, COUNT(*) OVER (PARTITION BY id) AS copies FROM ${run.side}_fields)`,
  ]);
  return `WITH ${tables.join(",\n")}\n${writeCountSql(runs, dialect, more)}`;
}
