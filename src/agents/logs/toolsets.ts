import { getOrInsert } from "../../base/group-by.js";
import type { TextHash } from "../../io/records/text-hash.js";
import type { CountedTool, Turn } from "./conversation.js";
import { definitionText, findDefinitions, findServerInName, type ToolDefinition } from "./messages/definitions.js";
import { hasServerPrefix, ToolNames } from "./messages/tool-names.js";
import { tokensOf } from "./tokenizer.js";

/** What the logs say of the tools, beyond each turn's own definitions. */
export class ToolFacts {
  /** MCP servers that were asked for their resources, which needs none of their tools. */
  readonly resourceServers = new Set<string>();
  /** Those that wait for a search. */
  readonly deferred = new Set<string>();
  /** Those that a log with no definitions names as deferred, whether a catalogue has them or not. */
  readonly namedAsDeferred = new Set<string>();
  /** A client's own, which are not the user's to remove. */
  readonly builtIn = new Set<string>();
  /** All that such a client called, its own or not. */
  readonly calledByClient = new Set<string>();
  /** A client searched for tools, and its log does not name those that waited. */
  searchesUnnamed = false;
  /** As the names in the calls give them. */
  readonly servers = new Map<string, string>();
}

/** Claude Code's and Codex's own search for tools. */
const CLIENT_SEARCH = /^tool_?search$/i;
/** Stands for the names of all of the catalogue. */
const EVERY_NAME: ReadonlySet<string> = new Set();

/** Works out which tools each turn had loaded: those that it records, or else the catalogue's. */
export class Toolsets {
  readonly facts = new ToolFacts();
  private readonly names: ToolNames;
  private readonly definitionTokens = new Map<string, number>();
  private readonly byHash = new Map<number, readonly CountedTool[]>();
  private readonly byDeferredNames = new Map<Turn["deferredNames"], readonly CountedTool[]>();
  /** A client's calls share one list, which need not be read again for each. */
  private last: { given: unknown; tools: Turn["tools"] } = { given: undefined, tools: null };

  constructor(
    private readonly hash: TextHash,
    private readonly catalogue: readonly ToolDefinition[] | null,
  ) {
    this.names = new ToolNames(catalogue ?? []);
  }

  /** The definitions that a call records. Null where it has none. */
  readOwn(given: unknown, isClient: boolean): Turn["tools"] {
    if (given === this.last.given) return this.last.tools;
    const own = findDefinitions(given);
    if (isClient) for (const { name } of own) if (!hasServerPrefix(name)) this.facts.builtIn.add(name);
    this.last = { given, tools: own.length > 0 ? this.load(own) : null };
    return this.last.tools;
  }

  /** Records what a call or a result tells of its tool, and gives the name that the definitions have for it. */
  noteUse(logged: string, { tools, clientSession, deferredNames }: Turn): string {
    const tool = tools ? logged : this.names.match(logged);
    const server = findServerInName(logged);
    if (server !== null) this.facts.servers.set(tool, server);
    if (clientSession === null) return tool;
    this.facts.calledByClient.add(tool);
    if (!hasServerPrefix(logged) && !this.names.has(logged)) this.facts.builtIn.add(tool);
    if (!tools && !deferredNames && CLIENT_SEARCH.test(logged)) this.facts.searchesUnnamed = true;
    return tool;
  }

  /** For a turn with no definitions, once the log is read: the catalogue's tools that did not wait for a search. */
  assumeLoaded({ deferredNames, omitsPrefix }: Turn): Turn["tools"] {
    // A session that never needed the search shows no sign of it, so one that did speaks for all.
    if (omitsPrefix && !deferredNames && this.facts.searchesUnnamed) return this.loadCatalogue(EVERY_NAME);
    return this.loadCatalogue(deferredNames);
  }

  private loadCatalogue(deferredNames: Turn["deferredNames"]): Turn["tools"] {
    if (!this.byDeferredNames.has(deferredNames)) {
      const named = new Set([...(deferredNames ?? [])].map((name) => this.names.match(name)));
      for (const name of named) this.facts.namedAsDeferred.add(name);
      const isDeferred = ({ name }: ToolDefinition): boolean => deferredNames === EVERY_NAME || named.has(name);
      const listed = this.names.listCatalogue(this.facts.calledByClient.size > 0);
      const tools = listed.map((tool) => (isDeferred(tool) ? { ...tool, isDeferred: true } : tool));
      this.byDeferredNames.set(deferredNames, this.load(tools));
    }
    return this.catalogue && (this.byDeferredNames.get(deferredNames) ?? null);
  }

  private load(offered: readonly ToolDefinition[]): readonly CountedTool[] {
    for (const { name, isDeferred } of offered) if (isDeferred) this.facts.deferred.add(name);
    const tools = offered.filter(({ isDeferred }) => !isDeferred);
    const texts = tools.map(definitionText);
    const countTool = (tool: ToolDefinition, text: string = ""): CountedTool => ({
      ...tool,
      server: tool.server ?? this.names.findServer(tool.name),
      tokens: getOrInsert(this.definitionTokens, text, () => tokensOf(text)),
    });
    return getOrInsert(this.byHash, this.hash(texts.join("\n")), () =>
      tools.map((tool, at) => countTool(tool, texts[at])),
    );
  }
}
