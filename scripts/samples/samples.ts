import { campaignRuns, payloads, skillScores } from "./agent-sample.js";
import { answerSample } from "./answer-sample.js";
import { auditedSample } from "./audited-sample.js";
import { gradingSample } from "./grading-sample.js";
import { requestSample } from "./request-sample.js";
import { scoreSample } from "./score-sample.js";
import { catalogue, conversations, toolQueries } from "./trace-sample.js";

/** The text of every synthetic sample, by file name. The seeds are fixed, so it is always the same. */
export function sampleFiles(): Map<string, string> {
  const tables: Record<string, readonly object[]> = {
    ...answerSample(),
    ...gradingSample(),
    ...scoreSample(),
    ...auditedSample(),
    ...requestSample(),
    "skill-scores.jsonl": skillScores(),
    "payloads.jsonl": payloads(),
    "campaign.jsonl": campaignRuns(),
    "traces.jsonl": conversations(),
    "tool-queries.jsonl": toolQueries(),
  };
  const lines = Object.entries(tables).map(
    ([name, rows]) => [name, rows.map((row) => `${JSON.stringify(row)}\n`).join("")] as const,
  );
  return new Map([...lines, ["tools.json", `${JSON.stringify(catalogue())}\n`]]);
}
