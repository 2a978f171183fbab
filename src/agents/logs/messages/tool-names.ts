import { getOrInsert, groupBy } from "../../../base/group-by.js";
import { findServerInName, type ToolDefinition } from "./definitions.js";

/** A client puts the server's name in front of a tool's, which the server's own list does not. */
const SERVER_PREFIX = /^(?:mcp__)?(.+?)__/;
/** Words that packages and clients add to a server's name, as in `github-mcp-server` or `claude_ai_GitHub`. */
const FILLER = /^(mcp|server|plugin|claude|ai|)$/;

export function hasServerPrefix(tool: string): boolean {
  return SERVER_PREFIX.test(tool);
}

export function dropServerPrefix(tool: string): string {
  return tool.replace(SERVER_PREFIX, "");
}

/** As Codex spells a tool's name. */
export function toIdentifier(name: string): string {
  return name.replace(/[^\w$]/g, "_");
}

export function simplifyServer(server: string): string {
  const words = server.toLowerCase().split(/[^\p{L}\p{N}]+/u);
  return [...new Set(words.filter((word) => !FILLER.test(word)))].join("") || server;
}

function qualify({ name, server }: ToolDefinition): string {
  return server === null ? name : `mcp__${server}__${name}`;
}

/** Gives a tool one name in the log and in the catalogue, and keeps apart the like-named tools of two servers. */
export class ToolNames {
  private readonly byName: ReadonlyMap<string, readonly ToolDefinition[]>;
  private readonly matches = new Map<string, string>();
  /** For a catalogued tool of no known server: the first server that the log has it under. */
  private readonly claimants = new Map<string, string>();

  constructor(private readonly catalogue: readonly ToolDefinition[]) {
    this.byName = groupBy(catalogue, ({ name }) => name);
  }

  has(name: string): boolean {
    return this.byName.has(name);
  }

  findServer(name: string): string | null {
    return this.byName.get(name)?.at(-1)?.server ?? null;
  }

  /** The catalogue's name for a tool that the log names, or the log's own where the catalogue lacks it. */
  match(logged: string): string {
    return getOrInsert(this.matches, logged, () => this.findMatch(logged));
  }

  /** Once the log is read. A name that servers share takes its server's in front, where the log tells them apart. */
  listCatalogue(isForClient: boolean): ToolDefinition[] {
    const namesServers = isForClient || [...this.matches.keys()].some(hasServerPrefix);
    return this.catalogue.map((tool) =>
      namesServers && this.isShared(tool.name) && !this.matches.has(tool.name)
        ? { ...tool, name: qualify(tool) }
        : tool,
    );
  }

  private isShared(name: string): boolean {
    return new Set(this.byName.get(name)?.map(({ server }) => server)).size > 1;
  }

  private findMatch(logged: string): string {
    const [spelt, server] = [dropServerPrefix(logged), SERVER_PREFIX.exec(logged)?.[1]];
    const bare = this.has(spelt)
      ? spelt
      : (this.catalogue.find(({ name }) => toIdentifier(name) === spelt)?.name ?? spelt);
    const candidates = this.byName.get(bare);
    if (this.has(logged) || server === undefined || !candidates) return logged;
    const own =
      candidates.find((tool) => tool.server === server) ??
      candidates.find((tool) => tool.server !== null && simplifyServer(tool.server) === simplifyServer(server));
    if (own) return this.isShared(bare) ? qualify(own) : bare;
    // Without `mcp__`, the prefix may be a namespace, which says nothing of the server.
    if (findServerInName(logged) === null) return this.isShared(bare) ? logged : bare;
    if (candidates.every((tool) => tool.server !== null)) return logged;
    return getOrInsert(this.claimants, bare, () => server) === server ? bare : logged;
  }
}
