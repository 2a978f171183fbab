import { Trie } from "../../base/trie.js";
import { idAt } from "../read/id-list.js";
import { buildTextComparer, isSameText, type Likeness } from "../read/likeness.js";
import { appendNumber, emptyColumn, type NumberColumn, numberAt } from "../read/number-column.js";
import type { RowKind } from "../read/row.js";
import { kindAt } from "../read/row-table.js";
import { matchAll, matchIn, type SettledRun } from "../read/run.js";
import { describePair, type PairKind, type SideRow } from "./pair-kind.js";
import { nameRows, type Runs } from "./runs.js";

/** Every question of either run, once, by column. A question is a place in these columns. */
export interface Questions {
  readonly runs: Runs;
  readonly count: number;
  readonly kinds: readonly PairKind[];
  /** Each question's place in `kinds`, and its row in each run, or −1. */
  readonly kind: Uint32Array;
  readonly candidateRow: Int32Array;
  readonly referenceRow: Int32Array;
  readonly clusterHash: NumberColumn;
}

export function pairKindAt({ kinds, kind }: Questions, at: number): PairKind {
  return kinds[kind[at] as number] as PairKind;
}

/** The questions of some kinds, in their order. */
export function listQuestions({ count, kinds, kind }: Questions, holds: (kind: PairKind) => boolean): number[] {
  const [isWanted, listed] = [kinds.map(holds), [] as number[]];
  for (let at = 0; at < count; at += 1) if (isWanted[kind[at] as number]) listed.push(at);
  return listed;
}

/** The id that rows are joined and drawn by. It may be a test's own text, so show it only through `nameRows`. */
export function idOf({ runs, candidateRow, referenceRow }: Questions, at: number): string {
  const own = candidateRow[at] as number;
  return own >= 0
    ? idAt(runs.candidate.table.ids, own)
    : idAt((runs.reference as SettledRun).table.ids, referenceRow[at] as number);
}

function kindIn(run: SettledRun | undefined, index: number): RowKind | undefined {
  return run && index >= 0 ? kindAt(run.table, index) : undefined;
}

/** The repeats that a harness marked yield to any cluster that is named. */
function clusterIn(run: SettledRun | undefined, index: number, areRepeats: boolean): number | null {
  return run?.clustersAreRepeats === areRepeats ? numberAt(run.table.clusterHash, index) : null;
}

/** The candidate's questions come first, in its order. Rules run once for each kind of question, and not for each row. */
export function joinRuns(runs: Runs): Questions {
  const { candidate, reference, repeat } = runs;
  const room = candidate.table.ids.count + (reference?.table.ids.count ?? 0);
  const [kinds, codes, nameRow] = [[] as PairKind[], new Trie<number>(), nameRows(runs)];
  const [kind, candidateRow, referenceRow] = [new Uint32Array(room), new Int32Array(room), new Int32Array(room)];
  const clusterHash = emptyColumn();
  const compareRepeat = reference && repeat && buildTextComparer(reference, repeat);
  let count = 0;

  function add(own: number, trusted: number, likeness: Likeness | null): void {
    const { table } = own >= 0 ? candidate : (reference as SettledRun);
    const index = own >= 0 ? own : trusted;
    const again = trusted >= 0 ? matchIn(repeat, table, index) : -1;
    const parts = {
      candidate: kindIn(candidate, own),
      reference: kindIn(reference, trusted),
      likeness,
      repeat:
        compareRepeat && again >= 0 && isSameText(compareRepeat(trusted, again)) ? kindIn(repeat, again) : undefined,
      sides: [] as SideRow[],
    };
    let leaf = codes.under(parts.repeat).under(likeness).under(parts.reference).under(parts.candidate);
    let cluster = clusterIn(candidate, own, false) ?? clusterIn(reference, trusted, false);
    for (const side of runs.questions) {
      const row = matchIn(side, table, index);
      if (row < 0) continue;
      // A sheet marks an empty answer with a hash of zero.
      const [sealed, graded] = [numberAt(side.table.answerHash, row), numberAt(candidate.table.answerHash, own) ?? 0];
      const answer = sealed === null ? "none" : sealed === graded ? "same" : "other";
      parts.sides.push({ table: side, kind: kindAt(side.table, row), answer });
      leaf = leaf.under(side).under(answer).under(kindAt(side.table, row));
      cluster ??= clusterIn(side, row, false);
    }
    leaf.value ??= kinds.push(describePair(parts, runs, () => nameRow(idAt(table.ids, index)))) - 1;
    kind[count] = leaf.value;
    candidateRow[count] = own;
    referenceRow[count] = trusted;
    appendNumber(clusterHash, count, cluster ?? clusterIn(candidate, own, true) ?? clusterIn(reference, trusted, true));
    count += 1;
  }

  const matches = matchAll(reference, candidate.table);
  const compare = reference && buildTextComparer(reference, candidate);
  const isDone = reference?.isSuperseded.slice() ?? new Uint8Array(0);
  for (let own = 0; own < matches.length; own += 1) {
    if (candidate.isSuperseded[own]) continue;
    const match = matches[own] as number;
    const likeness = compare && match >= 0 ? compare(match, own) : null;
    const isPaired = likeness !== null && likeness !== "otherQuestion";
    if (isPaired) isDone[match] = 1;
    add(own, isPaired ? match : -1, likeness);
  }
  for (let trusted = 0; trusted < isDone.length; trusted += 1) if (!isDone[trusted]) add(-1, trusted, null);
  return { runs, count, kinds, kind, candidateRow, referenceRow, clusterHash };
}
