import { isRecord } from "../../../base/objects.js";
import { unwrapped } from "../../../io/records/values.js";
import { MESSAGE_KEYS, readApiCall, readTranscript } from "./api-call.js";
import { type Dialect, type Exchange, toTime } from "./dialect.js";

function readRecord(record: Record<string, unknown>): Exchange | undefined {
  const request = unwrapped(record.request);
  if (!isRecord(request) && !("response" in record)) return readTranscript(record);
  const call = readApiCall(isRecord(request) ? request : record, record.response);
  const url = record.url ?? (isRecord(request) ? request.url : undefined);
  return (
    call && {
      ...call,
      usage: call.usage ?? record.usage,
      // Gemini and Bedrock have the model in the URL.
      model: call.model ?? record.model ?? /\/models?\/([^/:]+(?::\d+)?)/.exec(String(url).replaceAll("%3A", ":"))?.[1],
      provider: url,
      time: call.time ?? toTime(record.timestamp),
      session: record.session_id ?? record.conversation_id,
      notRun: record.error && !call.reply?.length ? "failed" : call.notRun,
    }
  );
}

/** A whole conversation in the shape of a request, or a request with its response. */
export const providerApi: Dialect = {
  name: "the requests and responses of OpenAI, Anthropic, Gemini and Bedrock Converse",
  keys: [...MESSAGE_KEYS, "contents", "request"],
  claims: (record) => readRecord(record) !== undefined,
  open: (add) => ({ take: (record) => add(readRecord(record) as Exchange) }),
};
