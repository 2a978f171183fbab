import { HASHES } from "../../io/records/text-hash.js";
import { numberAt } from "../read/number-column.js";
import { drawFromClusters } from "./cluster-draw.js";
import { listQuestions, type Questions } from "./join.js";
import { isCheckable } from "./tally.js";

/** The clusters that several of the cheap judge's rows share. */
export interface SharedClusters {
  readonly count: number;
  /** Each question's, or −1. They are numbered in the order of their hashes, so that the rows' order changes nothing. */
  readonly cluster: Int32Array;
}

/** Finds a hash among sorted ones, or gives −1. Hashes are spread evenly, so a table says where to start looking. */
function indexSorted(hashes: Float64Array): (wanted: number) => number {
  const bucketOf = (hash: number): number => Math.floor((hash / HASHES) * hashes.length);
  const starts = new Int32Array(hashes.length + 1).fill(hashes.length);
  for (let at = hashes.length - 1; at >= 0; at -= 1) starts[bucketOf(hashes[at] as number)] = at;
  return (wanted) => {
    let at = starts[bucketOf(wanted)] as number;
    while (at < hashes.length && (hashes[at] as number) < wanted) at += 1;
    return hashes[at] === wanted ? at : -1;
  };
}

/** Null where no cluster repeats. */
export function numberClusters({ count, clusterHash, candidateRow }: Questions): SharedClusters | null {
  const hashes = new Float64Array(clusterHash.length);
  for (let at = 0; at < hashes.length; at += 1)
    hashes[at] = ((candidateRow[at] as number) < 0 ? null : numberAt(clusterHash, at)) ?? Number.NaN;
  const shared = hashes.sort().filter((hash, at) => hash === hashes[at + 1] && hash !== hashes[at - 1]);
  if (shared.length === 0) return null;
  const [cluster, findShared] = [new Int32Array(count), indexSorted(shared)];
  for (let at = 0; at < count; at += 1) {
    const hash = numberAt(clusterHash, at);
    cluster[at] = hash === null ? -1 : findShared(hash);
  }
  return { count: shared.length, cluster };
}

/** The same questions, whose cells say whether the certificates' draw took them. */
export function markDraw(questions: Questions, clusters: SharedClusters): Questions {
  const { taken, largest } = drawFromClusters({
    rows: listQuestions(questions, ({ cell }) => isCheckable(cell)),
    clusters: clusters.count,
    clusterOf: (at) => clusters.cluster[at] as number,
    ids: questions.runs.candidate.table.ids,
    idIndexOf: (at) => questions.candidateRow[at] as number,
  });
  const kinds = [false, true].flatMap((independent) =>
    questions.kinds.map((own) => ({ ...own, cell: { ...own.cell, independent, largestCluster: largest } })),
  );
  const kind = questions.kind.slice(0, questions.count);
  for (const at of taken) kind[at] = (kind[at] as number) + questions.kinds.length;
  return { ...questions, kinds, kind };
}
