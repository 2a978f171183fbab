import { numberAt } from "../read/number-column.js";
import { drawFromClusters } from "./cluster-draw.js";
import { idOf, listQuestions, type Questions } from "./join.js";
import { isCheckable } from "./tally.js";

/** The clusters that several of the cheap judge's rows share. */
export interface SharedClusters {
  readonly count: number;
  /** Each question's, or −1. They are numbered in the order of their hashes, so that the rows' order changes nothing. */
  readonly cluster: Int32Array;
}

/** −1 for a value that is not there. */
function findSorted(values: Float64Array, wanted: number): number {
  let start = 0;
  for (let width = values.length; width > 1; width -= width >> 1)
    start += (width >> 1) * Number((values[start + (width >> 1)] as number) <= wanted);
  return values[start] === wanted ? start : -1;
}

/** Null where no cluster repeats. */
export function numberClusters({ count, clusterHash, candidateRow }: Questions): SharedClusters | null {
  const hashes = new Float64Array(clusterHash.length);
  for (let at = 0; at < hashes.length; at += 1)
    hashes[at] = ((candidateRow[at] as number) < 0 ? null : numberAt(clusterHash, at)) ?? Number.NaN;
  const shared = hashes.sort().filter((hash, at) => hash === hashes[at + 1] && hash !== hashes[at - 1]);
  if (shared.length === 0) return null;
  const cluster = new Int32Array(count);
  for (let at = 0; at < count; at += 1) cluster[at] = findSorted(shared, numberAt(clusterHash, at) ?? -1);
  return { count: shared.length, cluster };
}

/** The same questions, whose cells say whether the certificates' draw took them. */
export function markDraw(questions: Questions, clusters: SharedClusters): Questions {
  const { taken, largest } = drawFromClusters({
    rows: listQuestions(questions, ({ cell }) => isCheckable(cell)),
    clusters: clusters.count,
    clusterOf: (at) => clusters.cluster[at] as number,
    idOf: (at) => idOf(questions, at),
  });
  const kinds = [false, true].flatMap((independent) =>
    questions.kinds.map((own) => ({ ...own, cell: { ...own.cell, independent, largestCluster: largest } })),
  );
  const kind = questions.kind.slice(0, questions.count);
  for (const at of taken) kind[at] = (kind[at] as number) + questions.kinds.length;
  return { ...questions, kinds, kind };
}
