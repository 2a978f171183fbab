import type { Label, Scale } from "../../base/scale.js";
import type { Stage } from "../../base/verdict.js";
import { appendId, emptyIds, findId } from "./id-list.js";
import type { Row } from "./row.js";

/**
 * Rows stored by column, so that millions of them take tens of bytes each. It has no methods, so that a worker thread
 * can hand it over. A column stays empty until a row has a value for it.
 */
export class RowTable {
  ids = emptyIds();
  place = numbers();
  rows = numbers();
  /** The four verdicts, seven bits each, `decidedBy` and `isBlank`. */
  flags = numbers();
  category = texts();
  cluster = texts();
  system = texts();
  ratings = texts();
  probability = numbers();
  auditRate = numbers();
  answerHash = numbers();
  contextHash = numbers();
  trimmedHash = numbers();
  questionHash = numbers();
  cost = numbers();
  firstCost = numbers();
  referenceCost = numbers();

  constructor(readonly scale: Scale) {}
}

/** NaN stands for null. */
interface NumberColumn {
  values: Float64Array;
}

interface TextColumn {
  readonly codes: NumberColumn;
  readonly texts: string[];
  readonly codeOf: Map<string, number>;
}

const STAGES: readonly (Stage | null)[] = [null, "first", "reference"];

function numbers(): NumberColumn {
  return { values: new Float64Array(0) };
}

function texts(): TextColumn {
  return { codes: numbers(), texts: [], codeOf: new Map() };
}

/** A copy that owns its characters. V8 lets a substring keep the whole chunk of file that it was cut from alive. */
function detached(text: string): string {
  return text.length < 13 ? text : ` ${text}`.slice(1);
}

function setNumber(column: NumberColumn, index: number, value: number | null): void {
  if (value === null) return;
  if (index >= column.values.length) {
    const grown = new Float64Array(Math.max(1024, Math.ceil(index * 1.5))).fill(Number.NaN);
    grown.set(column.values);
    column.values = grown;
  }
  column.values[index] = value;
}

function numberAt({ values }: NumberColumn, index: number): number | null {
  const value = index < values.length ? (values[index] as number) : Number.NaN;
  return Number.isNaN(value) ? null : value;
}

function setText(column: TextColumn, index: number, text: string | null): void {
  if (text === null) return;
  let code = column.codeOf.get(text);
  if (code === undefined) {
    const own = detached(text);
    code = column.texts.push(own) - 1;
    column.codeOf.set(own, code);
  }
  setNumber(column.codes, index, code);
}

function textAt(column: TextColumn, index: number): string | null {
  const code = numberAt(column.codes, index);
  return code === null ? null : (column.texts[code] ?? null);
}

function encode(labels: readonly Label[], label: Label | null): number {
  return label === null ? 0 : labels.indexOf(label) + 1;
}

function decode(labels: readonly Label[], bits: number): Label | null {
  return (bits & 127) === 0 ? null : (labels[(bits & 127) - 1] as Label);
}

export function appendRow(table: RowTable, id: string, row: Row): void {
  const index = table.ids.count;
  appendId(table.ids, id);
  const { labels } = table.scale;
  const flags =
    encode(labels, row.verdict) |
    (encode(labels, row.firstVerdict) << 7) |
    (encode(labels, row.auditVerdict) << 14) |
    (encode(labels, row.truth) << 21) |
    (STAGES.indexOf(row.decidedBy) << 28) |
    (Number(row.isBlank) << 30);
  setNumber(table.place, index, row.place);
  setNumber(table.rows, index, row.rows === 1 ? null : row.rows);
  setNumber(table.flags, index, flags);
  setText(table.category, index, row.category);
  setText(table.cluster, index, row.cluster);
  setText(table.system, index, row.system);
  setText(table.ratings, index, row.ratings);
  setNumber(table.probability, index, row.probability);
  setNumber(table.auditRate, index, row.auditRate);
  setNumber(table.answerHash, index, row.answerHash);
  setNumber(table.contextHash, index, row.contextHash);
  setNumber(table.trimmedHash, index, row.trimmedHash);
  setNumber(table.questionHash, index, row.questionHash);
  setNumber(table.cost, index, row.cost);
  setNumber(table.firstCost, index, row.firstCost);
  setNumber(table.referenceCost, index, row.referenceCost);
}

export function setTruth({ flags, scale }: RowTable, index: number, truth: Label): void {
  flags.values[index] = ((flags.values[index] as number) & ~(127 << 21)) | (encode(scale.labels, truth) << 21);
}

export function rowAt(table: RowTable, index: number): Row {
  const flags = table.flags.values[index] as number;
  const { labels } = table.scale;
  return {
    place: table.place.values[index] as number,
    rows: numberAt(table.rows, index) ?? 1,
    category: textAt(table.category, index),
    cluster: textAt(table.cluster, index),
    system: textAt(table.system, index),
    verdict: decode(labels, flags),
    isBlank: flags >> 30 === 1,
    firstVerdict: decode(labels, flags >> 7),
    probability: numberAt(table.probability, index),
    decidedBy: STAGES[(flags >> 28) & 3] ?? null,
    auditVerdict: decode(labels, flags >> 14),
    auditRate: numberAt(table.auditRate, index),
    truth: decode(labels, flags >> 21),
    ratings: textAt(table.ratings, index),
    answerHash: numberAt(table.answerHash, index),
    contextHash: numberAt(table.contextHash, index),
    trimmedHash: numberAt(table.trimmedHash, index),
    questionHash: numberAt(table.questionHash, index),
    cost: numberAt(table.cost, index),
    firstCost: numberAt(table.firstCost, index),
    referenceCost: numberAt(table.referenceCost, index),
  };
}

export function* rowsOf(table: RowTable): Generator<Row> {
  for (let index = 0; index < table.ids.count; index += 1) yield rowAt(table, index);
}

export function haveSameVerdicts(left: RowTable, right: RowTable): boolean {
  const verdictAt = ({ flags }: RowTable, index: number): number => (flags.values[index] as number) & 127;
  for (let index = 0; index < left.ids.count; index += 1) {
    const match = findId(right.ids, left.ids, index);
    if (match < 0 || verdictAt(right, match) !== verdictAt(left, findId(left.ids, left.ids, index))) return false;
  }
  return true;
}

/** The memory that a thread can hand over without a copy. */
export function listBuffers(table: RowTable): ArrayBuffer[] {
  const { ids, scale, category, cluster, system, ratings, ...numbers } = table;
  const columns = [category.codes, cluster.codes, system.codes, ratings.codes, ...Object.values(numbers)].map(
    ({ values }) => values,
  );
  return [...columns, ids.units, ids.bounds, ids.hashes, ids.slots].map(({ buffer }) => buffer as ArrayBuffer);
}

/** The rows at `order`, column by column: a tight loop waits far less on memory than a visit to each scattered row. */
export function gathered(table: RowTable, order: Int32Array): RowTable {
  function pick({ values }: NumberColumn): NumberColumn {
    const picked = new Float64Array(values.length > 0 ? order.length : 0);
    for (let at = 0; at < picked.length; at += 1) picked[at] = values[order[at] as number] ?? Number.NaN;
    return { values: picked };
  }
  const { ids, scale, category, cluster, system, ratings, ...numbers } = table;
  const columns = Object.entries(numbers).map(([name, column]) => [name, pick(column)]);
  const named = Object.entries({ category, cluster, system, ratings }).map(([name, own]) => [
    name,
    { ...own, codes: pick(own.codes) },
  ]);
  return { ids, scale, ...Object.fromEntries([...columns, ...named]) };
}
