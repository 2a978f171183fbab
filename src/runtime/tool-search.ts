import MiniSearch from "minisearch";
import { InputError } from "../base/input-error.js";
import { say } from "../base/message.js";
import { requireWhole } from "../base/options.js";
import { quote, suggest } from "../base/words.js";
import { splitIntoTerms } from "./search-terms.js";

export interface SearchableTool {
  readonly name: string;
  readonly description?: string | null | undefined;
}

export interface ToolSearchOptions {
  /** How many tools a search gives: 5 by default. */
  readonly top?: number | undefined;
  /** The names of the tools that stay in the context. A search does not give them again. */
  readonly alwaysLoaded?: readonly string[] | undefined;
  /** Words that people use, each with what the descriptions say: `{ avoir: ["credit note"] }`. */
  readonly synonyms?: Readonly<Record<string, readonly string[]>> | undefined;
}

/** What `toolSearch` returns. */
export interface ToolSearch<Tool> {
  /** The `search_tools` tool, to offer the model in place of the catalogue. */
  readonly definition: { readonly name: string; readonly description: string; readonly inputSchema: object };
  readonly alwaysLoaded: readonly Tool[];
  /** The best matches, best first. Append them to the conversation, so that its cached prefix holds. */
  search(query: string): Tool[];
}

export function searchDefinition(top: number): ToolSearch<never>["definition"] {
  return {
    name: "search_tools",
    description: `Finds up to ${top} more tools and loads them for the next turn. Always search before saying that something cannot be done.`,
    inputSchema: {
      type: "object",
      properties: {
        query: {
          type: "string",
          description: "A few keywords for the object and the action, in the language of the tools.",
        },
      },
      required: ["query"],
    },
  };
}

/**
 * BM25 over the tools' names and descriptions.
 * @example
 * toolSearch([{ name: "send_invoice" }, { name: "list_orders" }]).search("invoices")[0]?.name; // "send_invoice"
 */
export function toolSearch<Tool extends SearchableTool>(
  tools: readonly Tool[],
  options: ToolSearchOptions = {},
): ToolSearch<Tool> {
  const { top = 5, alwaysLoaded = [], synonyms = {} } = options;
  requireWhole(top, "top", 1);
  const names = tools.map(({ name }) => name);
  if (names.some((name) => typeof name !== "string"))
    throw new InputError(say`Each tool needs a name. For OpenAI's chat form, pass each tool's \`function\`.`);
  const unknown = alwaysLoaded.find((name) => !names.includes(name));
  if (unknown !== undefined)
    throw new InputError(`There is no tool ${quote(unknown)} to keep loaded. ${suggest(unknown, names)}`);
  const index = new MiniSearch({
    fields: ["name", "description"],
    tokenize: splitIntoTerms,
    processTerm: (term) => term,
  });
  index.addAll(
    tools.flatMap(({ name, description }, id) =>
      alwaysLoaded.includes(name) ? [] : { id, name, description: description ?? "" },
    ),
  );
  const expansions = Object.entries(synonyms).map(([phrase, others]) => ({
    terms: splitIntoTerms(phrase),
    adds: splitIntoTerms([others].flat().join(" ")),
  }));

  function search(query: string): Tool[] {
    const own = new Set(splitIntoTerms(query));
    const added = expansions.flatMap(({ terms, adds }) =>
      terms.length > 0 && terms.every((term) => own.has(term)) ? adds : [],
    );
    // MiniSearch multiplies by the number of terms matched, which favours long descriptions. Dividing gives BM25 back.
    return index
      .search(query || " ", { tokenize: () => [...new Set([...own, ...added])] })
      .map(({ id, score, queryTerms }) => ({ id: id as number, score: score / queryTerms.length }))
      .sort((a, b) => b.score - a.score || a.id - b.id)
      .slice(0, top)
      .map(({ id }) => tools[id] as Tool);
  }
  return {
    definition: searchDefinition(top),
    alwaysLoaded: tools.filter(({ name }) => alwaysLoaded.includes(name)),
    search,
  };
}
