import { type AmountsFeed, feedEachQuestion, toAmounts } from "./amounts.js";
import type { Questions } from "./join.js";
import { findOddities, type Oddities } from "./pairing-warnings.js";
import { markDraw, numberClusters } from "./question-clusters.js";
import type { WholeTally } from "./tally.js";
import { TallyBuilder } from "./tally-builder.js";

export interface QuestionCounts {
  readonly tally: WholeTally;
  readonly oddities: Oddities;
}

export function countQuestions(joined: Questions, feed: AmountsFeed = feedEachQuestion): QuestionCounts {
  const clusters = numberClusters(joined);
  const { kinds, kind } = clusters ? markDraw(joined, clusters) : joined;
  const builder = new TallyBuilder();
  const counts = kinds.map((own) => ({ own, add: builder.openKind(own.cell), rows: 0, withOneProbability: 0 }));
  feed(joined, (at, candidate, reference) => {
    const count = counts[kind[at] as number] as (typeof counts)[number];
    const amounts = toAmounts(count.own, candidate, reference, clusters ? (clusters.cluster[at] as number) : -1);
    count.add(amounts);
    count.rows += amounts.rows;
    if (candidate.probability !== null && candidate.probability === reference.probability)
      count.withOneProbability += amounts.rows;
  });
  return { tally: builder.finish(), oddities: findOddities(joined, counts) };
}
