import { byText } from "../../base/words.js";
import type { Cell, WholeTally } from "./tally.js";

/** Past this many probabilities in a kind, a look-up rarely finds one. The rest are merged after sorting. */
const MOST_LOOKED_UP = 2048;

/** Rows with and without a bill never share a cell, so that a sum covers all of its rows. */
function haveSameBills(a: Cell, b: Cell): boolean {
  return (
    (a.firstBill === null) === (b.firstBill === null) &&
    (a.referenceBill === null) === (b.referenceBill === null) &&
    (a.combinedBill === null) === (b.combinedBill === null) &&
    (a.baselineBill === null) === (b.baselineBill === null)
  );
}

/** For two cells at one place of the index. It runs for every row, so it names its fields and does not loop over a list of them. */
function areAlike(a: Cell, b: Cell): boolean {
  const isSameRoute = a.step === b.step && a.decidedBy === b.decidedBy && a.first === b.first;
  const isSameCheck = a.repeat === b.repeat && a.audit === b.audit && a.truth === b.truth && a.ratings === b.ratings;
  const isSameSource = a.auditRate === b.auditRate && a.system === b.system;
  const isSameDraw =
    a.independent === b.independent && a.largestCluster === b.largestCluster && a.drawnForLabel === b.drawnForLabel;
  return isSameRoute && isSameCheck && isSameSource && isSameDraw && haveSameBills(a, b);
}

/** A text to order kinds by, so that the rows' order changes nothing. */
function describeKind(cell: Cell): string {
  const bills = [cell.baselineBill, cell.combinedBill, cell.referenceBill, cell.firstBill].map((bill) => bill !== null);
  const verdicts = [cell.truth, cell.audit, cell.repeat, cell.reference, cell.final, cell.first];
  const parts = [
    cell.drawnForLabel,
    cell.auditRate,
    cell.largestCluster,
    cell.independent,
    ...bills,
    ...verdicts,
    cell.decidedBy,
    cell.step,
  ];
  return [...parts, cell.system, cell.ratings].map((part) => part ?? "~").join("\n");
}

type Sum = "rows" | "firstBill" | "referenceBill" | "combinedBill" | "baselineBill";

/** Cells that differ only in probability. Their sums are held by column, which for a million takes far less memory. */
class Kind {
  /** −1 stands for none, which sorts last. */
  readonly probabilities: number[] = [];
  private sums: Record<Sum, number[]> = {
    rows: [],
    firstBill: [],
    referenceBill: [],
    combinedBill: [],
    baselineBill: [],
  };
  private readonly clusters = new Map<number, Map<string, number>>();
  private readonly entries = new Map<number, number>();

  readonly order: string;

  constructor(readonly example: Cell) {
    this.order = describeKind(example);
  }

  add(cell: Cell, probability: number): void {
    const entry = this.entries.get(probability) ?? this.probabilities.push(probability) - 1;
    if (this.entries.size < MOST_LOOKED_UP) this.entries.set(probability, entry);
    this.addTo(entry, cell);
  }

  addTo(entry: number, cell: Cell): void {
    const { rows, firstBill, referenceBill, combinedBill, baselineBill } = this.sums;
    rows[entry] = (rows[entry] ?? 0) + cell.rows;
    if (cell.firstBill !== null) firstBill[entry] = (firstBill[entry] ?? 0) + cell.firstBill;
    if (cell.referenceBill !== null) referenceBill[entry] = (referenceBill[entry] ?? 0) + cell.referenceBill;
    if (cell.combinedBill !== null) combinedBill[entry] = (combinedBill[entry] ?? 0) + cell.combinedBill;
    if (cell.baselineBill !== null) baselineBill[entry] = (baselineBill[entry] ?? 0) + cell.baselineBill;
    if (!cell.clusters) return;
    const clusters = this.clusters.get(entry) ?? new Map<string, number>();
    for (const [name, shared] of cell.clusters) clusters.set(name, (clusters.get(name) ?? 0) + shared);
    this.clusters.set(entry, clusters);
  }

  toCell(entry: number): Cell {
    const [{ sums }, probability] = [this, this.probabilities[entry] as number];
    return {
      ...this.example,
      probability: probability < 0 ? null : probability,
      rows: sums.rows[entry] as number,
      clusters: this.clusters.get(entry) ?? null,
      firstBill: sums.firstBill[entry] ?? null,
      referenceBill: sums.referenceBill[entry] ?? null,
      combinedBill: sums.combinedBill[entry] ?? null,
      baselineBill: sums.baselineBill[entry] ?? null,
    };
  }
}

/** Visits the numbers of several lists from the highest down, and equal ones in the lists' order. */
function forEachDescending(
  lists: readonly number[][],
  visit: (list: number, index: number, value: number) => void,
): void {
  const starts = [0];
  for (const { length } of lists) starts.push((starts.at(-1) as number) + length);
  const [values, owners] = [new Float64Array(starts.at(-1) as number), new Uint32Array(starts.at(-1) as number)];
  for (const [list, own] of lists.entries()) {
    values.set(own, starts[list]);
    owners.fill(list, starts[list], starts[list + 1]);
  }
  const order = new Uint32Array(values.length).map((_, at) => at);
  for (const at of order.sort((a, b) => (values[b] as number) - (values[a] as number) || a - b))
    visit(owners[at] as number, at - (starts[owners[at] as number] as number), values[at] as number);
}

/** Maps within maps, one level for each field that can have many values. At the end stand the few kinds that are left. */
class KindIndex {
  readonly kinds: Kind[] = [];
  private readonly branches = new Map<unknown, KindIndex>();

  under(value: unknown): KindIndex {
    return this.branches.get(value) ?? (this.branches.set(value, new KindIndex()).get(value) as KindIndex);
  }
}

/** A group-by: merges cells, of one row or many, into a tally whose order does not depend on theirs. */
export class TallyBuilder {
  private readonly index = new KindIndex();
  private readonly kinds: Kind[] = [];

  /** `probability` stands in for the cell's own. */
  add(cell: Cell, probability: number | null = cell.probability): void {
    if (cell.rows > 0) this.findKind(cell).add(cell, probability ?? -1);
  }

  /**
   * The cells, highest probability first, which is the order in which a loosening cutoff takes them in. They are made
   * in that order too, so that a pass over a million of them reads memory straight through.
   */
  finish(): WholeTally {
    const tally: Cell[] = [];
    const kinds = this.kinds.sort(
      (a, b) => byText(a.example.category ?? "", b.example.category ?? "") || byText(b.order, a.order),
    );
    let before: { kind: Kind; probability: number } | undefined;
    forEachDescending(
      kinds.map(({ probabilities }) => probabilities),
      (list, entry, probability) => {
        const kind = kinds[list] as Kind;
        if (before?.kind === kind && before.probability === probability) kind.addTo(entry, tally.pop() as Cell);
        tally.push(kind.toCell(entry));
        before = { kind, probability };
      },
    );
    return tally;
  }

  private findKind(cell: Cell): Kind {
    const { kinds } = this.index
      .under(cell.category)
      .under(cell.final)
      .under(cell.reference)
      .under(cell.ratings ?? cell.auditRate ?? cell.system);
    for (const kind of kinds) if (areAlike(kind.example, cell)) return kind;
    const kind = new Kind(cell);
    kinds.push(kind);
    this.kinds.push(kind);
    return kind;
  }
}

export function mergeCells(cells: Iterable<Cell>): WholeTally {
  const builder = new TallyBuilder();
  for (const cell of cells) builder.add(cell);
  return builder.finish();
}
