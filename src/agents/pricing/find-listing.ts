import type * as GenaiPrices from "@pydantic/genai-prices";

type Table = typeof GenaiPrices;
export type Listing = GenaiPrices.PriceCalculation;

/** The table holds no date, so this is that of its release. The package is pinned, and a test ties the two together. */
export const PRICE_TABLE = { version: "0.1.13", date: "2026-10-15" } as const;

/** The moment whose rates apply where a call has no date. */
export const TABLE_TIME = Date.parse(`${PRICE_TABLE.date}T12:00:00Z`);

/** `us.anthropic.claude-…` or `amazon.nova-…`, perhaps at the end of an ARN. */
const BEDROCK_ID = /(?:^|^arn:aws.*\/)((?:[a-z-]+\.)+[a-z][^/]*)$/;
/** LiteLLM and Inspect write `provider/model`, and Pydantic AI `provider:model`. OpenAI's `ft:` is no prefix. */
const PREFIXED = /^(?!ft:)([^/:]+)[/:](.+)$/;
/** Prefixes that say how a call was routed, and not who billed it. */
const ROUTES = /^((litellm_proxy|litellm|models|converse|invoke|responses)[/:])+/;
/** Nor does a proxy's name, or a URL that is only a path. */
const NO_HOST = /^(litellm(_proxy)?$|\/|$)/;
/** Names that the table misses or mistakes. A cloud bills for the maker named beside it, as in `azure.ai.openai`. */
const PROVIDER_NAMES: readonly (readonly [name: RegExp, id: string])[] = [
  [/azure|^az\./, "azure"],
  [/bedrock/, "aws"],
  [/vertex|^gcp/, "google"],
  [/^(x_ai|grok)\b/, "x-ai"],
  [/^together/, "together"],
  [/^fireworks/, "fireworks"],
];
/** Whoever resells these starts from their maker's price. An open model's price is each host's own. */
const CLOSED_MODEL = /^(claude|gemini|grok|gpt-\d|o\d|jev-|composer-|muse-|voyage-)/;
/** Makers' names as OpenRouter spells them. A call straight to the maker has `mistral/`, `moonshot/` or `xai/`. */
const OPENROUTERS_SPELLING = /^(mistralai|moonshotai|x-ai|arcee-ai)\//;
/** Paths that only Fireworks and Cloudflare write. */
const HOSTS_OWN_PATH = /^(accounts\/fireworks|@cf)\//;

/** A provider's entry, from its URL or from its name in a log. The AI SDK adds the API to that, as in `groq.chat`. */
function identifyProvider({ findProvider }: Table, name: string): GenaiPrices.Provider | undefined {
  if (name.includes("://")) return findProvider({ providerApiUrl: name });
  const providerId = PROVIDER_NAMES.find(([pattern]) => pattern.test(name))?.[1] ?? name;
  return findProvider({ providerId }) ?? findProvider({ providerId: name.replace(/[._].*/, "") });
}

/** With no provider, the table chooses one by the model's name. An entry with no input price counts as none. */
function lookUp({ calcPrice }: Table, name: string, providerId?: string): Listing | null {
  const timestamp = new Date(TABLE_TIME);
  const listing = calcPrice({}, name, providerId === undefined ? { timestamp } : { timestamp, providerId });
  return listing?.model_price.input_mtok === undefined ? null : listing;
}

/** The name, and what is left after each of its prefixes: `a/b/c`, `b/c` and `c`. */
function listEndings(name: string): string[] {
  const rest = PREFIXED.exec(name)?.[2];
  return rest === undefined ? [name] : [name, ...listEndings(rest)];
}

function findOnBedrock(table: Table, name: string): Listing | null {
  const id = BEDROCK_ID.exec(name)?.[1];
  return id === undefined ? null : lookUp(table, id, "aws");
}

function findAtHost(table: Table, name: string, hostId: string): Listing | null {
  const listings = listEndings(name).map((ending) => findOnBedrock(table, ending) ?? lookUp(table, ending, hostId));
  return listings.find((listing) => listing !== null) ?? null;
}

function nameClosedModel(name: string): string | undefined {
  return listEndings(name).find((ending) => CLOSED_MODEL.test(ending));
}

/** The provider that a prefix names, and the name that follows it. */
function splitPrefix(table: Table, name: string): { provider: GenaiPrices.Provider | undefined; rest: string } {
  const [, prefix, rest = name] = PREFIXED.exec(name) ?? [];
  return { provider: prefix === undefined ? undefined : identifyProvider(table, prefix), rest };
}

/** A gateway passes `groq/…` on to Groq. A maker's prefix says nothing, since local servers write `deepseek/…` too. */
function namesItsHost(table: Table, name: string): boolean {
  const { provider } = splitPrefix(table, name);
  const isMaker = provider?.model_match !== undefined;
  return HOSTS_OWN_PATH.test(name) || (provider !== undefined && !isMaker);
}

/**
 * `maker/model` is both LiteLLM's name for a call to the maker and an id of OpenRouter's. The table matches names by
 * their start, which takes `claude-opus-4.6-fast` for `claude-opus-4.6`, so an exact id on either side comes first.
 */
function findByName(table: Table, name: string): Listing | null {
  const { provider, rest } = splitPrefix(table, name);
  if (rest === name || HOSTS_OWN_PATH.test(name)) return lookUp(table, name);
  const atProvider = provider ? findAtHost(table, rest, provider.id) : null;
  if (atProvider?.model.id.toLowerCase() === rest && !OPENROUTERS_SPELLING.test(name)) return atProvider;
  const onOpenRouter = name.includes("/") ? lookUp(table, name, "openrouter") : null;
  if (onOpenRouter?.model.id === name) return onOpenRouter;
  const closed = nameClosedModel(name);
  return atProvider ?? onOpenRouter ?? (closed === undefined ? null : lookUp(table, closed));
}

/**
 * A model's entry in the bundled table, at `provider`, a name or a URL, or else at the one that the model's name gives.
 * Null where that provider does not list an open model, since another's rate may be several times off.
 */
export async function findListing(model: string, provider: string = ""): Promise<Listing | null> {
  const table = await import("@pydantic/genai-prices");
  const name = model.trim().toLowerCase().replace(ROUTES, "");
  const hostName = provider.trim().toLowerCase();
  const named = identifyProvider(table, hostName);
  // Logs write "openai" for any server that speaks its API, and its open models run on those.
  const host = named?.id === "openai" && name.includes("gpt-oss") ? undefined : named;
  const atHost = host ? findAtHost(table, name, host.id) : findOnBedrock(table, name);
  if (atHost) return atHost;
  const nameDecides =
    NO_HOST.test(hostName) || nameClosedModel(name) !== undefined || (!host && namesItsHost(table, name));
  return nameDecides ? findByName(table, name) : null;
}
