import { isRecord, readEitherCase, recordOf } from "../../../base/objects.js";
import { exactJson } from "../../../base/words.js";
import { unwrapped } from "../../../io/records/values.js";
import { toText } from "./block.js";

export interface ToolDefinition {
  readonly name: string;
  readonly description: string;
  readonly server: string | null;
  readonly parameters: unknown;
  /** Not in the context until a search finds it. */
  readonly isDeferred?: boolean;
}

/** What a definition's tokens are counted on. */
export function definitionText({ name, description, parameters }: Omit<ToolDefinition, "server">): string {
  return exactJson({ name, description, parameters });
}

/** A client names a server's tool `mcp__server__tool`. */
export function findServerInName(tool: string): string | null {
  return /^mcp__(.+?)__/.exec(tool)?.[1] ?? null;
}

function findSchema(tool: Record<string, unknown>): unknown {
  const schema = unwrapped(
    tool.parameters ?? readEitherCase(tool, "inputSchema") ?? readEitherCase(tool, "parametersJsonSchema"),
  );
  // Bedrock and the AI SDK wrap it, and OpenAI's custom tools have a grammar in its place.
  return unwrapped(recordOf(schema).json ?? recordOf(schema).jsonSchema) ?? schema ?? tool.format;
}

function findName(tool: Record<string, unknown>): unknown {
  const builtIn = typeof tool.type === "string" && tool.type.replace(/(_use)?_preview.*/, "");
  return tool.name ?? tool.server_label ?? tool.mcp_server_name ?? builtIn;
}

/** A map's key is the name of a tool that has none of its own, and otherwise that of a server. */
function findUnderKey([key, value]: [string, unknown], server: string | null): ToolDefinition[] {
  const tool = recordOf(value);
  if (key === "cachePoint") return [];
  const isUnnamedTool = tool.name === undefined && findSchema(tool) !== undefined;
  return isUnnamedTool ? findDefinitions({ ...tool, name: key }, server) : findDefinitions(value, key);
}

/** The tools in an MCP `tools/list`, a list or map of servers, or a provider's array. */
export function findDefinitions(given: unknown, server: string | null = null): ToolDefinition[] {
  if (Array.isArray(given)) return given.flatMap((entry) => findDefinitions(entry, server));
  if (!isRecord(given)) return [];
  const isDeferred = Boolean(given.defer_loading ?? recordOf(given.default_config).defer_loading);
  const inner = given.tools ?? given.result ?? given.servers ?? readEitherCase(given, "functionDeclarations");
  if (inner) {
    const group = given.server_name ?? given.server ?? given.name;
    const tools = findDefinitions(inner, typeof group === "string" ? group : server);
    return isDeferred ? tools.map((tool) => ({ ...tool, isDeferred })) : tools;
  }
  const tool = [given.function, given.custom, given.toolSpec].find(isRecord) ?? given;
  const name = findName(tool);
  if (typeof name !== "string") return Object.entries(given).flatMap((entry) => findUnderKey(entry, server));
  return [
    {
      name,
      description: toText(tool.description),
      server: typeof tool.server === "string" ? tool.server : (server ?? findServerInName(name)),
      parameters: findSchema(tool),
      ...(isDeferred && { isDeferred }),
    },
  ];
}
