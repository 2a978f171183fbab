import { recordOf } from "../../../base/objects.js";
import { unwrapped } from "../../../io/records/values.js";
import { readTracedCall } from "./api-call.js";
import { type Dialect, toTime } from "./dialect.js";

const CHAT_CALL = /chat|completion|responses|messages|generate_content|pass_?through/;

/** LiteLLM's StandardLoggingPayload. Its `trace_id` joins the retries of one request, so it is no session. */
export const litellm: Dialect = {
  name: "LiteLLM",
  keys: ["call_type"],
  sharedKeys: ["messages", "response"],
  claims: (record) => "call_type" in record && "model_parameters" in record,
  open: (add) => ({
    take(record) {
      if (!CHAT_CALL.test(String(record.call_type))) return;
      const given = unwrapped(record.messages);
      const messages = typeof given === "string" ? [{ role: "user", content: given }] : given;
      const call = readTracedCall({ ...recordOf(unwrapped(record.model_parameters)), messages }, record.response);
      const { prompt_tokens, completion_tokens, total_tokens } = record;
      const ownUsage = prompt_tokens ? { prompt_tokens, completion_tokens, total_tokens } : undefined;
      add({
        ...call,
        usage: call.usage ?? recordOf(record.metadata).usage_object ?? ownUsage,
        model: record.model ?? call.model,
        time: call.time ?? toTime(record.startTime),
        provider: record.custom_llm_provider,
        notRun: record.status === "failure" ? "failed" : record.cache_hit === true ? "cached" : call.notRun,
      });
    },
  }),
};
