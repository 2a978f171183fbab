import { recordOf } from "../../../base/objects.js";
import { readApiCall } from "./api-call.js";
import { type Dialect, type Exchange, toTime } from "./dialect.js";

/** The log's own counts, under Converse's names. They are there even where the response is a stream. */
function readCounts(input: Record<string, unknown>, output: Record<string, unknown>): object | undefined {
  if (input.inputTokenCount === undefined) return undefined;
  return {
    inputTokens: input.inputTokenCount,
    cacheReadInputTokens: input.cacheReadInputTokenCount,
    cacheWriteInputTokens: input.cacheWriteInputTokenCount,
    outputTokens: output.outputTokenCount,
  };
}

function readInvocation(record: Record<string, unknown>): Exchange | undefined {
  const [input, output] = [recordOf(record.input), recordOf(record.output)];
  const call = readApiCall(input.inputBodyJson, output.outputBodyJson);
  if (!call) return undefined;
  return {
    ...call,
    usage: call.usage ?? readCounts(input, output),
    model: record.modelId,
    responseIds: [record.requestId],
    time: toTime(record.timestamp),
    notRun: record.errorCode ? "failed" : call.notRun,
  };
}

/** What Bedrock writes to S3 or CloudWatch. A large body is kept in a file of its own, and its record is not claimed. */
export const bedrockLog: Dialect = {
  name: "Bedrock's invocation logs",
  claims: (record) => "modelId" in record && readInvocation(record) !== undefined,
  open: (add) => ({ take: (record) => add(readInvocation(record) as Exchange) }),
};
