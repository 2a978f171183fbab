import { toText } from "../../../src/index.js";
import { words } from "./fixtures.js";

let lastId = 0;

/** Writes a Claude Code log, each line the child of the one before. */
export class ClaudeLog {
  readonly lines: Record<string, unknown>[] = [];
  last: string | null = null;

  constructor(private readonly fields: Record<string, unknown> = { sessionId: `s${++lastId}` }) {}

  add(type, fields) {
    const uuid = `line${++lastId}`;
    this.lines.push({ uuid, parentUuid: this.last, type, isSidechain: false, ...this.fields, ...fields });
    this.last = uuid;
    return this;
  }

  say(tokens) {
    return this.add("user", { message: { role: "user", content: words(tokens) } });
  }

  attach(attachment, more = {}) {
    return this.add("attachment", { attachment, ...more });
  }

  compact() {
    return this.add("system", { subtype: "compact_boundary", parentUuid: null, logicalParentUuid: this.last });
  }

  /** A reply of 5 tokens or, with a tool, a call and its result. All of `input` that is not `read` is plain. */
  reply(
    input,
    { tool = "", result = words(10) as unknown, read = 0, model = "claude-haiku-4-5", timestamp = "" } = {},
  ) {
    const id = `call${++lastId}`;
    const content = [tool ? { type: "tool_use", id, name: tool, input: {} } : { type: "text", text: words(5) }];
    const usage = { input_tokens: input - read, cache_read_input_tokens: read, output_tokens: 5 };
    this.add("assistant", { timestamp, message: { id, role: "assistant", model, content, usage } });
    const results = [{ type: "tool_result", tool_use_id: id, content: result }];
    return tool ? this.add("user", { message: { role: "user", content: results } }) : this;
  }
}

/** A prefix of 1,000 tokens, and a call to each tool. */
export function logCalls(tools, fields?) {
  const log = new ClaudeLog(fields).say(10);
  for (const [at, tool] of tools.entries()) log.reply(1010 + 20 * at, { tool });
  return log.reply(1010 + 20 * tools.length).lines;
}

export async function readOpening(result) {
  return (await toText(result)).split("==")[0].replace(/\s+/g, " ");
}
