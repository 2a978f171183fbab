import { pick, recordOf } from "../../../base/objects.js";
import { readApiCall } from "./api-call.js";
import { type Dialect, type Exchange, toTime } from "./dialect.js";

function readInvocation(record: Record<string, unknown>): Exchange | undefined {
  const [input, output] = [recordOf(record.input), recordOf(record.output)];
  const call = readApiCall(input.inputBodyJson, output.outputBodyJson);
  if (!call) return undefined;
  // The log's own counts are there even where the response is a stream.
  const inputCounts = pick(input, "inputTokenCount", "cacheReadInputTokenCount", "cacheWriteInputTokenCount");
  const counts = { ...inputCounts, outputTokenCount: output.outputTokenCount };
  return {
    ...call,
    usage: call.usage ?? (input.inputTokenCount === undefined ? undefined : counts),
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
