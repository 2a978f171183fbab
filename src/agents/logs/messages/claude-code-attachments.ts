import { getOrInsert } from "../../../base/group-by.js";
import { listOf, recordOf } from "../../../base/objects.js";

type Fields = Record<string, unknown>;

/** Where older versions, which do not log the text as it was sent, keep the bulk of it. */
const TEXT_BY_TYPE = new Map<unknown, (attachment: Fields) => unknown>([
  ["file", ({ content }) => recordOf(recordOf(content).file).content],
  ["nested_memory", ({ content }) => recordOf(content).content],
  ["directory", ({ content }) => content],
  ["selected_lines_in_ide", ({ content }) => content],
  ["skill_listing", ({ content }) => content],
  ["edited_text_file", ({ snippet }) => snippet],
  ["queued_command", ({ prompt }) => prompt],
]);

/** The message that an attachment's line added to the input, if the log shows one. */
export function readAttachedMessage({ attachment: given, rendered, renderedRole }: Fields): Fields | undefined {
  const attachment = recordOf(given);
  const texts = Array.isArray(rendered)
    ? rendered.map((own) => recordOf(own).content)
    : [TEXT_BY_TYPE.get(attachment.type)?.(attachment)];
  const content = texts.flat().filter(Boolean);
  return content.length > 0 ? { role: renderedRole === "system" ? "system" : "user", content } : undefined;
}

/** What the calls of a thread start with, as far as the log has it. */
export interface Prompt {
  readonly instructions?: readonly unknown[];
  readonly tools?: readonly Fields[];
}

/** A snapshot's `schema` is the whole definition as it was sent, or only that of the parameters. */
function readSnapshotTool({ name, description, schema }: Fields): Fields {
  return { name, description, input_schema: recordOf(schema).input_schema ?? schema };
}

/** What a thread's attachments say of its system prompt and tools. */
export class ThreadSetup {
  /** A server may connect after the first call, so these hold for all of the thread's calls. */
  deferredNames: Set<string> | undefined;
  private readonly prompts: Prompt[] = [];
  private readonly completed = new Map<number, Prompt>();

  /** How many snapshots there have been so far. */
  get version(): number {
    return this.prompts.length;
  }

  take({ type, addedNames, cliPrefix, systemPrompt, tools }: Fields): void {
    if (type === "deferred_tools_delta") {
      this.deferredNames ??= new Set();
      for (const name of listOf(addedNames)) this.deferredNames.add(String(name));
    } else if (type === "prompt_snapshot" && systemPrompt) {
      const instructions = [cliPrefix, systemPrompt].flat().filter(Boolean);
      const loaded = listOf(tools).map(recordOf).map(readSnapshotTool);
      this.prompts.push({ instructions, ...(loaded.length > 0 && { tools: loaded }) });
    }
  }

  /** The prompt of a call that was made at that version, once the whole thread is read. */
  findPrompt(version: number): Prompt {
    return getOrInsert(this.completed, version, () => this.complete(version));
  }

  /** A snapshot is written before a call without its tools, and again after the call with them. */
  private complete(version: number): Prompt {
    const at = Math.max(0, version - 1);
    const hasTools = ({ tools }: Prompt): boolean => tools !== undefined;
    const whole = this.prompts.slice(at).find(hasTools) ?? this.prompts.findLast(hasTools);
    if (!whole?.tools) return this.prompts[at] ?? {};
    const loaded = whole.tools.filter(({ name }) => !this.deferredNames?.has(String(name)));
    const deferred = [...(this.deferredNames ?? [])].map((name) => ({ name, defer_loading: true }));
    return { ...whole, tools: [...loaded, ...deferred] };
  }
}
