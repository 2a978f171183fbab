import { InputError } from "../../base/input-error.js";
import { quote } from "../../base/words.js";

/** A column's exact name, and the keys or list indexes that lead inside it. */
export type Column = readonly [name: string, ...steps: (string | number)[]];

/** How an engine reads a column. Each gives SQL. */
export interface ColumnReader {
  /** Its value as JSON text, which keeps its type. */
  json(column: Column): string;
  /** Its value as text, with no quotes round a string. */
  text(column: Column): string;
  /** Whether it is a string, where that takes no work to tell. */
  isString?(column: Column): string;
}

/** What differs between engines. Users' text enters a query only through `literal` and the column readers. */
export interface Dialect extends ColumnReader {
  readonly textType: string;
  readonly doubleType: string;
  literal(text: string): string;
  matches(text: string, pattern: string): string;
  replaceAll(text: string, pattern: string, replacement: string): string;
  /** A character by its four hex digits, as a pattern writes it. */
  character(hex: string): string;
  /** A quick test that most ids pass, and no text that composing or trimming would change, nor an empty one. */
  isTidy(text: string): string;
  /** Unicode's composed form, where the engine has it. */
  compose(text: string): string;
  /** What a long text is compared by. */
  digest(text: string): string;
}

const PRINTABLE = "^[!-~]+$";

export function quoted(text: string, mark: string): string {
  return mark + text.replaceAll(mark, mark + mark) + mark;
}

function readDuckDbColumn([name, ...steps]: Column): string {
  // DuckDB counts a list's items from 1, and from -1 at its end.
  const inside = steps.map((step) => (typeof step === "number" ? step + Number(step >= 0) : quoted(step, "'")));
  return quoted(name, '"') + inside.map((step) => `[${step}]`).join("");
}

const duckdb: Dialect = {
  textType: "VARCHAR",
  doubleType: "DOUBLE",
  literal: (text) => quoted(text, "'"),
  json(column) {
    const value = readDuckDbColumn(column);
    // Widened to a double, a 32-bit 0.95 would miss a cutoff of 0.95. Its own text has the digits that were written.
    const written = `to_json(TRY_CAST(CAST(${value} AS VARCHAR) AS DOUBLE))`;
    return `COALESCE(CAST(CASE WHEN typeof(${value}) = 'FLOAT' THEN ${written} ELSE to_json(${value}) END AS VARCHAR), 'null')`;
  },
  text(column) {
    const value = readDuckDbColumn(column);
    // DuckDB loads a column of mixed types as JSON, whose strings keep their quotes in a cast.
    return `CASE WHEN typeof(${value}) = 'JSON' THEN json_extract_string(to_json(${value}), '$') ELSE CAST(${value} AS VARCHAR) END`;
  },
  matches: (text, pattern) => `regexp_matches(${text}, ${duckdb.literal(pattern)})`,
  replaceAll: (text, pattern, replacement) =>
    `regexp_replace(${text}, ${duckdb.literal(pattern)}, ${replacement}, 'g')`,
  character: (hex) => `\\x{${hex}}`,
  isTidy: (text) => `strlen(${text}) = length(${text}) AND ${text} >= '!' AND reverse(${text}) >= '!'`,
  compose: (text) => `nfc_normalize(${text})`,
  digest: (text) => `CASE WHEN ${text} IS NOT NULL THEN hash(${text}) END`,
};

function quoteSparkName(name: string): string {
  if (name.includes("${"))
    throw new InputError(`Spark takes part of the column name ${quote(name)} for a variable. Rename the column.`);
  return quoted(name, "`");
}

function readSparkColumn([name, ...steps]: Column): string {
  return steps.reduce<string>(
    (outer, step) =>
      typeof step === "number"
        ? `try_element_at(${outer}, ${step + Number(step >= 0)})`
        : `${outer}.${quoteSparkName(step)}`,
    quoteSparkName(name),
  );
}

const spark: Dialect = {
  textType: "STRING",
  doubleType: "DOUBLE",
  // Spark fills in ${name} even inside a literal.
  literal: (text) => `'${text.replace(/['\\]/g, "\\$&").replaceAll("${", "\\u0024{")}'`,
  // Its to_json takes no single value, so one goes in as a list, whose brackets then come off.
  json: (column) => spark.replaceAll(`to_json(array(${readSparkColumn(column)}))`, "^\\[|\\]$", "''"),
  text: (column) => `CAST(${readSparkColumn(column)} AS STRING)`,
  // In Java's patterns, $ also matches before a last line end.
  matches: (text, pattern) => `${text} RLIKE ${spark.literal(pattern.replaceAll("$", "\\z"))}`,
  replaceAll: (text, pattern, replacement) =>
    `regexp_replace(${text}, ${spark.literal(pattern.replaceAll("$", "\\z"))}, ${replacement})`,
  character: (hex) => `\\u${hex}`,
  isTidy: (text) => spark.matches(text, PRINTABLE),
  compose: (text) => text,
  digest: (text) => text,
};

function reachInPostgres([name, ...steps]: Column, operator: "#>" | "#>>"): string {
  const path = steps.map((step) => postgres.literal(String(step))).join(", ");
  return `to_jsonb(${quoted(name, '"')}) ${operator} CAST(ARRAY[${path}] AS TEXT[])`;
}

const postgres: Dialect = {
  textType: "TEXT",
  doubleType: "DOUBLE PRECISION",
  // With E, a backslash means the same under every setting.
  literal: (text) => (text.includes("\\") ? `E${quoted(text.replaceAll("\\", "\\\\"), "'")}` : quoted(text, "'")),
  json: (column) => `COALESCE(CAST(${reachInPostgres(column, "#>")} AS TEXT), 'null')`,
  text: (column) => `(${reachInPostgres(column, "#>>")})`,
  matches: (text, pattern) => `${text} ~ ${postgres.literal(pattern)}`,
  replaceAll: (text, pattern, replacement) =>
    `regexp_replace(${text}, ${postgres.literal(pattern)}, ${replacement}, 'g')`,
  character: (hex) => `\\u${hex}`,
  isTidy: (text) => postgres.matches(text, PRINTABLE),
  compose: (text) => `normalize(${text}, NFC)`,
  digest: (text) => text,
};

export const DIALECTS = { duckdb, spark, postgres } as const;
export type DialectName = keyof typeof DIALECTS;
