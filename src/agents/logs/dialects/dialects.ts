import { MESSAGE_KEYS } from "./api-call.js";
import { bedrockLog } from "./bedrock.js";
import { claudeCode } from "./claude-code.js";
import { codex } from "./codex.js";
import type { Dialect } from "./dialect.js";
import { inspect } from "./inspect.js";
import { langfuse } from "./langfuse.js";
import { langsmith } from "./langsmith.js";
import { litellm } from "./litellm.js";
import { messageList } from "./message-list.js";
import { providerApi } from "./provider-api.js";
import { spans } from "./spans.js";

/** In the order that they are asked. The last two go by the fewest keys, which the others' records have too. */
export const DIALECTS: readonly Dialect[] = [
  claudeCode,
  codex,
  langfuse,
  langsmith,
  litellm,
  inspect,
  spans,
  bedrockLog,
  providerApi,
  messageList,
];

/** Where a plain request or its response keeps what the model reads and writes. */
const API_KEYS = [...MESSAGE_KEYS, "contents", "request", "response", "tools", "functions", "system", "instructions"];

/**
 * The first dialect that claims a record, unless that one would pass over a request in it. People label their own logs
 * with `spanId`, `sessionId` or `type`, which are other programs' marks too.
 */
export function findDialect(record: Record<string, unknown>): Dialect | undefined {
  const first = DIALECTS.find(({ claims }) => claims(record));
  if (first === undefined || first === providerApi) return first;
  const hasUnreadKey = API_KEYS.some((key) => key in record && !first.sharedKeys?.includes(key));
  return hasUnreadKey && providerApi.claims(record) ? providerApi : first;
}
