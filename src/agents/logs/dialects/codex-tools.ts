import { recordOf } from "../../../base/objects.js";
import { toIdentifier } from "../messages/tool-names.js";

type Fields = Record<string, unknown>;

const NAMED_TOOL = /\bmcp__[\w$]+?__[\w$]+|(?<=\btools(?:\??\.|\[["']))[\w$]+(?=\s*\(|["']\])/g;
/** Any use of `tools` but with a name written out may reach any tool. A folder of that name is no use of it. */
const CHOOSES_TOOL = /\bALL_TOOLS\b|(?<![/-])\btools\b(?!\??\.[\w$]|\[(["'])[\w$]+\1\]|\/)/;
/** Newer versions give an MCP tool's server apart from its name. */
export function withServerInName(item: Fields): Fields {
  const namespace = String(item.namespace).replace(/__$/, "");
  return namespace.startsWith("mcp__")
    ? { ...item, name: `${namespace}__${String(item.name).replace(/^_+/, "")}` }
    : item;
}

/** The tools that Codex's scripts call. The model's reply shows only the script, and an event each run of a tool. */
export class ScriptTools {
  private readonly seenCalls = new Set<unknown>();
  private logsRuns = false;
  private choosers = 0;
  private resourceReaders = 0;

  /** Those that choose their tools as they run, in a rollout that logs no run; and those that read some server's resource. */
  get unknownScripts(): number {
    return this.resourceReaders + (this.logsRuns ? 0 : this.choosers);
  }

  /** The tools that an item names, if it is a script. */
  readItem({ type, name, call_id, input }: Fields): string[] {
    this.seenCalls.add(call_id);
    if (type !== "custom_tool_call" || (name !== "exec" && name !== "js_repl")) return [];
    if (String(input).includes("read_mcp_resource")) this.resourceReaders += 1;
    else if (CHOOSES_TOOL.test(String(input))) this.choosers += 1;
    return String(input).match(NAMED_TOOL) ?? [];
  }

  /** The tool that an event says a script ran. Paginated rollouts have an `item`, and older ones an `invocation`. */
  readEvent(event: Fields): string | undefined {
    const { id = event.call_id, server, tool } = recordOf(event.item ?? event.invocation);
    if (typeof server !== "string" || typeof tool !== "string") return undefined;
    this.logsRuns = true;
    const isNew = !this.seenCalls.has(id) || id === undefined;
    this.seenCalls.add(id);
    return isNew ? toIdentifier(`mcp__${server}__${tool}`) : undefined;
  }
}
