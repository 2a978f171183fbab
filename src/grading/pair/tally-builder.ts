import { Trie } from "../../base/trie.js";
import { byText } from "../../base/words.js";
import { addUpClusters, packCluster, visitClusters } from "../../stats/cluster-sums.js";
import type { Cell, WholeTally } from "./tally.js";

/** Past this many probabilities in a kind, a look-up rarely finds one. The rest are merged after sorting. */
const MOST_LOOKED_UP = 2048;

/** The part of a cell that differs among cells of one kind. */
export type Amounts = Pick<Cell, "probability" | "clusters" | Sum>;
type Sum = "rows" | "firstBill" | "referenceBill" | "combinedBill" | "baselineBill";

/** Rows with and without a bill never share a cell, so that a sum covers all of its rows. */
function codeBills({ firstBill, referenceBill, combinedBill, baselineBill }: Amounts): number {
  return (
    (firstBill === null ? 0 : 1) +
    (referenceBill === null ? 0 : 2) +
    (combinedBill === null ? 0 : 4) +
    (baselineBill === null ? 0 : 8)
  );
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
  private readonly clusters: number[][] = [];
  private readonly entries = new Map<number, number>();

  readonly order: string;

  constructor(readonly example: Cell) {
    this.order = describeKind(example);
  }

  add(cell: Amounts, probability: number): void {
    let entry = this.entries.get(probability);
    if (entry === undefined) {
      entry = this.probabilities.push(probability) - 1;
      if (entry < MOST_LOOKED_UP) this.entries.set(probability, entry);
    }
    this.addTo(entry, cell);
  }

  addTo(entry: number, cell: Amounts): void {
    const { rows, firstBill, referenceBill, combinedBill, baselineBill } = this.sums;
    rows[entry] = (rows[entry] ?? 0) + cell.rows;
    if (cell.firstBill !== null) firstBill[entry] = (firstBill[entry] ?? 0) + cell.firstBill;
    if (cell.referenceBill !== null) referenceBill[entry] = (referenceBill[entry] ?? 0) + cell.referenceBill;
    if (cell.combinedBill !== null) combinedBill[entry] = (combinedBill[entry] ?? 0) + cell.combinedBill;
    if (cell.baselineBill !== null) baselineBill[entry] = (baselineBill[entry] ?? 0) + cell.baselineBill;
    if (cell.clusters) visitClusters(cell, (cluster, rows) => this.addCluster(entry, packCluster(cluster, rows)));
  }

  private addCluster(entry: number, packed: number): void {
    const clusters = this.clusters[entry];
    // A first push would take room for seventeen.
    if (clusters) clusters.push(packed);
    else this.clusters[entry] = [packed];
  }

  toCell(entry: number): Cell {
    const [{ sums }, probability, clusters] = [this, this.probabilities[entry] as number, this.clusters[entry]];
    return {
      ...this.example,
      probability: probability < 0 ? null : probability,
      rows: sums.rows[entry] as number,
      clusters: clusters ? addUpClusters(clusters) : null,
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

/** A group-by: merges cells, of one row or many, into a tally whose order does not depend on theirs. */
export class TallyBuilder {
  private readonly index = new Trie<Kind>();
  private readonly kinds: Kind[] = [];

  /** `probability` stands in for the cell's own. */
  add(cell: Cell, probability: number | null = cell.probability): void {
    if (cell.rows > 0) this.findKind(this.findBranch(cell), cell, cell).add(cell, probability ?? -1);
  }

  /** For many rows that are like `cell` in all but their amounts. */
  openKind(cell: Cell): (amounts: Amounts) => void {
    const branch = this.findBranch(cell);
    return (amounts) => this.findKind(branch, cell, amounts).add(amounts, amounts.probability ?? -1);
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

  private findBranch(cell: Cell): Trie<Kind> {
    const drawn = this.index.under(cell.largestCluster).under(cell.drawnForLabel).under(cell.independent);
    const checked = drawn.under(cell.repeat).under(cell.audit).under(cell.truth).under(cell.ratings);
    const graded = checked.under(cell.decidedBy).under(cell.step).under(cell.first).under(cell.final);
    return graded.under(cell.reference).under(cell.system).under(cell.category).under(cell.auditRate);
  }

  private findKind(branch: Trie<Kind>, cell: Cell, amounts: Amounts): Kind {
    const leaf = branch.under(codeBills(amounts));
    if (!leaf.value) {
      leaf.value = new Kind({ ...cell, ...amounts });
      this.kinds.push(leaf.value);
    }
    return leaf.value;
  }
}

export function mergeCells(cells: Iterable<Cell>): WholeTally {
  const builder = new TallyBuilder();
  for (const cell of cells) builder.add(cell);
  return builder.finish();
}
