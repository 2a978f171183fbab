import type { Harness, Native } from "../io/records/harness.js";
import { isAnthropicBatchLine, isOpenaiBatchLine } from "../responses/batch-line.js";

/** The output of a provider's batch API, where each line is a recorded response to the question `custom_id`. */
function defineBatch(name: string, isLine: (line: Native) => boolean): Harness {
  return {
    name,
    runKeys: [],
    ownKeys: ["custom_id"],
    questionKeys: [],
    // A table that someone has added verdicts to is theirs, ids included.
    recognises: (first) => isLine(first) && !("verdict" in first),
    reader: (context) => ({
      take(line, place) {
        context.emit({ ...line, id: line.custom_id, ...(!context.findsVerdictIn(line) && { verdict: line }) }, place);
      },
      finish() {},
    }),
  };
}

export const openaiBatch: Harness = defineBatch("openai-batch", isOpenaiBatchLine);
export const anthropicBatch: Harness = defineBatch("anthropic-batch", isAnthropicBatchLine);
