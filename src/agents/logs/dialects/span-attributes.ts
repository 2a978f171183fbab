import { getOrInsert } from "../../../base/group-by.js";
import type { Exchange } from "./dialect.js";

export type Attributes = Record<string, unknown>;

/** One way to name a model call's attributes. It gives nothing for a span that is no call of its kind. */
export type SpanConvention = (attributes: Attributes) => Omit<Exchange, "form"> | undefined;

/** Gathers `prefix.0.role`, `prefix.0.content`, `prefix.1.role`… into a list of objects. */
export function gatherNumbered(attributes: Attributes, prefix: string): Attributes[] {
  const entries = new Map<number, [string, unknown][]>();
  for (const [key, value] of Object.entries(attributes)) {
    const [, index, name] = (key.startsWith(prefix) && /^\.(\d+)\.(.+)/.exec(key.slice(prefix.length))) || [];
    if (name) getOrInsert(entries, Number(index), () => []).push([name, value]);
  }
  return [...entries].sort(([a], [b]) => a - b).map(([, own]) => Object.fromEntries(own));
}

/** The tool that a span runs, by any convention, or else by the span's own name. Empty where it has none. */
export function findToolName(attributes: Attributes, spanName: unknown): string {
  const name = attributes["gen_ai.tool.name"] ?? attributes["tool.name"] ?? attributes["ai.toolCall.name"];
  return String(name ?? spanName ?? "").replace(/^(execute_tool|ai\.toolCall) /, "");
}

type Count = "input" | "output" | "reads" | "writes" | "reasoning" | "total";

/** A usage object from the attributes under a prefix. Each count has several names, of which the first found holds. */
export function gatherUsage(
  attributes: Attributes,
  prefix: string,
  names: Readonly<Record<Count, readonly string[]>>,
): object | undefined {
  const find = (count: Count): unknown =>
    names[count].map((name) => attributes[prefix + name]).find((value) => value !== undefined);
  const [input, reads = 0, writes = 0, total] = [find("input"), find("reads"), find("writes"), find("total")];
  if (input === undefined) return undefined;
  // The conventions count the cache in the input. An instrument that passes on Anthropic's own counts does not.
  const inputKey = Number(reads) + Number(writes) > Number(input) ? "input_tokens" : "prompt_tokens";
  return {
    [inputKey]: input,
    output_tokens: find("output"),
    cache_read_input_tokens: reads,
    cache_creation_input_tokens: writes,
    // They count reasoning in the output too, unless a total shows otherwise.
    ...(total !== undefined && { total_tokens: total, reasoning_tokens: find("reasoning") }),
  };
}
