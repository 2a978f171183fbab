import type { Label, Scale } from "../../base/scale.js";
import { Trie } from "../../base/trie.js";
import { appendId, emptyIds, findId } from "./id-list.js";
import { appendNumber, emptyColumn, numberAt, withRoom } from "./number-column.js";
import type { Row, RowAmounts, RowKind } from "./row.js";

/**
 * Rows stored by column, so that millions of them take tens of bytes each. It has no methods, so that a worker thread
 * can hand it over.
 */
export class RowTable {
  readonly ids = emptyIds();
  readonly kinds: RowKind[] = [];
  /** Each row's place in `kinds`. */
  kind = new Uint32Array(0);
  /** Null where it is the row's own number. */
  readonly place = emptyColumn();
  /** Null for one. */
  readonly rows = emptyColumn();
  readonly probability = emptyColumn();
  readonly clusterHash = emptyColumn();
  readonly answerHash = emptyColumn();
  readonly contextHash = emptyColumn();
  readonly trimmedHash = emptyColumn();
  readonly questionHash = emptyColumn();
  readonly cost = emptyColumn();
  readonly firstCost = emptyColumn();
  readonly referenceCost = emptyColumn();

  constructor(readonly scale: Scale) {}
}

/** The one copy of a name, which owns its characters. V8 lets a substring keep the chunk of file that it was cut from. */
function keepName(names: Map<string, string>, name: string | null): string | null {
  if (name === null) return null;
  const known = names.get(name);
  if (known !== undefined) return known;
  const own = structuredClone(name);
  names.set(own, own);
  return own;
}

export class TableWriter {
  readonly table: RowTable;
  readonly categories = new Map<string, string>();
  private readonly systems = new Map<string, string>();
  private readonly codes = new Trie<number>();

  constructor(scale: Scale) {
    this.table = new RowTable(scale);
  }

  append(id: string, row: Row): void {
    const { table } = this;
    const index = table.ids.count;
    appendId(table.ids, id);
    if (index >= table.kind.length) table.kind = withRoom(table.kind, index + 1);
    table.kind[index] = this.findCode(row);
    appendNumber(table.place, index, row.place === index + 1 ? null : row.place);
    appendNumber(table.rows, index, row.rows === 1 ? null : row.rows);
    appendNumber(table.probability, index, row.probability);
    appendNumber(table.clusterHash, index, row.clusterHash);
    appendNumber(table.answerHash, index, row.answerHash);
    appendNumber(table.contextHash, index, row.contextHash);
    appendNumber(table.trimmedHash, index, row.trimmedHash);
    appendNumber(table.questionHash, index, row.questionHash);
    appendNumber(table.cost, index, row.cost);
    appendNumber(table.firstCost, index, row.firstCost);
    appendNumber(table.referenceCost, index, row.referenceCost);
  }

  setTruth(index: number, truth: Label): void {
    this.table.kind[index] = this.findCode({ ...kindAt(this.table, index), truth });
  }

  private findCode(row: RowKind): number {
    const { isBlank, decidedBy, verdict, firstVerdict, auditVerdict, truth, ratings, auditRate } = row;
    const [category, system] = [keepName(this.categories, row.category), keepName(this.systems, row.system)];
    const graded = this.codes.under(isBlank).under(decidedBy).under(auditVerdict).under(truth).under(ratings);
    const leaf = graded.under(verdict).under(firstVerdict).under(system).under(category).under(auditRate);
    if (leaf.value !== undefined) return leaf.value;
    const kind = {
      category,
      system,
      verdict,
      isBlank,
      firstVerdict,
      decidedBy,
      auditVerdict,
      auditRate,
      truth,
      ratings,
    };
    leaf.value = this.table.kinds.push(kind) - 1;
    return leaf.value;
  }
}

export function kindAt({ kinds, kind }: RowTable, index: number): RowKind {
  return kinds[kind[index] as number] as RowKind;
}

export function amountsAt(table: RowTable, index: number): RowAmounts {
  return {
    rows: numberAt(table.rows, index) ?? 1,
    probability: numberAt(table.probability, index),
    cost: numberAt(table.cost, index),
    firstCost: numberAt(table.firstCost, index),
    referenceCost: numberAt(table.referenceCost, index),
  };
}

export function placeAt(table: RowTable, index: number): number {
  return numberAt(table.place, index) ?? index + 1;
}

/** Every row's kind, in the rows' order. */
export function listKinds(table: RowTable): RowKind[] {
  return Array.from({ length: table.ids.count }, (_, index) => kindAt(table, index));
}

export function haveSameVerdicts(left: RowTable, right: RowTable): boolean {
  for (let index = 0; index < left.ids.count; index += 1) {
    const [own, match] = [findId(left.ids, left.ids, index), findId(right.ids, left.ids, index)];
    if (match < 0 || kindAt(right, match).verdict !== kindAt(left, own).verdict) return false;
  }
  return true;
}

/** The memory that a thread can hand over without a copy. */
export function listBuffers({ ids, kinds, kind, scale, ...columns }: RowTable): ArrayBuffer[] {
  const arrays = [
    kind,
    ids.units,
    ids.bounds,
    ids.hashes,
    ids.slots,
    ...Object.values(columns).map(({ values }) => values),
  ];
  return arrays.map(({ buffer }) => buffer as ArrayBuffer);
}
