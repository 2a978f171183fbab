import { type Message, option, say } from "../../../base/message.js";
import { flag, numeric, type OptionsOf, toggle } from "../../../base/option-specs.js";
import { requireKnownOptions, requireWhole } from "../../../base/options.js";
import { once } from "../../../base/parsers.js";
import { toResult } from "../../../base/result.js";
import { count, list, plural, present, quote } from "../../../base/words.js";
import { FILE_OPTIONS } from "../../../io/records/file-options.js";
import type { Source } from "../../../io/records/records.js";
import { loadTextHash } from "../../../io/records/text-hash.js";
import { searchDefinition } from "../../../runtime/tool-search.js";
import { readCatalogue } from "../../logs/catalogue.js";
import { type Turn, tokensIn } from "../../logs/conversation.js";
import { definitionText } from "../../logs/messages/definitions.js";
import { readLogs } from "../../logs/read-logs.js";
import type { ToolFacts } from "../../logs/toolsets.js";
import { givenPricing, requireTariff, type Tariff, TOKEN_PRICE } from "../../pricing/prices.js";
import { totalUsage } from "../../pricing/usage.js";
import { analyseTraces, type TracesResult } from "./analyse.js";
import { addUnrecordedPrefix } from "./measure-prefix.js";
import { priceTurns } from "./price-turns.js";

export type { TracesResult };

export const TRACES_OPTIONS = {
  tools: flag<Source>("<file>", "the tool catalogue, where the traces hold no definitions; its side is catalogue"),
  model: flag("<id>", "price every call as this model (default: the one that it names)", once),
  price: TOKEN_PRICE,
  alwaysTop: numeric("<n>", "how many of the most used tools discovery keeps loaded (default: 3)"),
  top: numeric("<n>", "how many tools a search gives (default: 5)"),
  sandbox: toggle("someone would run a sandbox for model-written code"),
  answers: toggle("show the start of the largest results"),
  ...FILE_OPTIONS,
};
export type TracesOptions = OptionsOf<typeof TRACES_OPTIONS>;

async function chooseTariff({ price, model }: TracesOptions, turns: readonly Turn[]): Promise<Tariff | null> {
  if (!price) return model === undefined ? null : requireTariff(model);
  const pricing = givenPricing(price, totalUsage(turns.flatMap(({ usage }) => usage ?? [])));
  return () => pricing;
}

/** Claude Code sometimes logs a reply's usage only as it stood when the reply began. */
function understatesOutput({ usage, output }: Turn): boolean {
  const written = tokensIn(output.filter(({ kind }) => kind !== "results"));
  return usage !== null && written > 2 * usage.output + 100;
}

/** What was assumed of a catalogue, for a log that does not say which tools were loaded. */
function listCatalogueWarnings(logged: readonly Turn[], measured: readonly Turn[], facts: ToolFacts): string[] {
  const misfits = measured.filter(({ tools }, at) => tools === null && logged[at]?.tools).length;
  return present([
    measured.some(({ omitsPrefix, tools }) => omitsPrefix && tools?.length) &&
      "The log does not say which tools each session had loaded, so the catalogue is assumed. If some of it was not connected, or waited for a search, the saving is overstated.",
    facts.searchesUnnamed &&
      facts.deferred.size > 0 &&
      "The log shows a search for tools, but not which ones waited for it, so the whole catalogue is assumed to have waited. To audit sessions that had no search, give them alone.",
    misfits > 0 &&
      `The catalogue is not counted in ${count(misfits)} of ${plural(measured.length, "turn")}, whose input was too small to have held it.`,
  ]);
}

function listWarnings(turns: readonly Turn[]): Message[] {
  const countTurns = (holds: (turn: Turn) => unknown): number => turns.filter(holds).length;
  const withoutHistory = countTurns(({ lacksHistory }) => lacksHistory);
  const withoutTools = countTurns(({ tools }) => tools === null);
  const understated = countTurns(understatesOutput);
  return present([
    withoutHistory > 0 &&
      `The history is missing for ${plural(withoutHistory, "call")}: the one before is not in the log. Their input is undercounted.`,
    understated > 0 &&
      `The reported output of ${plural(understated, "call")} is under half of the reply's text, so the reported output and its cost are too low.`,
    withoutTools > 0 &&
      withoutTools < turns.length &&
      say`${count(withoutTools)} of ${plural(turns.length, "turn")} record no tool definitions, and count as having none. If they had some, add ${option("tools")}.`,
  ]);
}

/**
 * Splits an agent's input tokens by source, and replays pruning, discovery and code execution on them.
 * @example
 * (await traces("data/traces.jsonl", { tools: "data/tools.json" })).share.definitions; // 0.917
 */
export async function traces(sources: readonly Source[] | string, options: TracesOptions = {}): Promise<TracesResult> {
  requireKnownOptions(options, TRACES_OPTIONS, "traces");
  const { alwaysTop = 3, top = 5, sandbox = false, answers = false } = options;
  requireWhole(top, "top", 1);
  requireWhole(alwaysTop, "alwaysTop", 0);
  // A wrong model or price is refused before the long read.
  await chooseTariff(options, []);
  const catalogue = options.tools === undefined ? null : await readCatalogue(options.tools, options.encoding);
  const reading = { encoding: catalogue?.otherEncoding ?? options.encoding, format: options.format };
  // The tokenizer is slow to load.
  const { SessionBuilder } = await import("../../logs/session-builder.js");
  const { tokensOf } = await import("../../logs/tokenizer.js");
  const builder = new SessionBuilder(await loadTextHash(), catalogue?.tools ?? null, answers);
  const logs = await readLogs(typeof sources === "string" ? [sources] : sources, builder, reading);
  const turns = logs.sessions.flat();
  const calls = [...turns, ...logs.sideCalls];
  const prices = await priceTurns(calls, await chooseTariff(options, calls));
  const sessions = logs.sessions.map(addUnrecordedPrefix);
  const search = searchDefinition(top);
  const searchToolTokens = tokensOf(definitionText({ ...search, parameters: search.inputSchema }));
  const result = analyseTraces({ ...logs, sessions }, prices, { alwaysTop, top, sandbox, searchToolTokens });
  return toResult("traces", {
    ...result,
    inputs: present([...logs.inputs, catalogue?.input]),
    warnings: present([
      ...logs.warnings,
      ...listWarnings(turns),
      ...prices.warnings,
      ...listCatalogueWarnings(turns, sessions.flat(), logs.facts),
      result.unofferedTools.length > 0 &&
        `Called, but not among the definitions: ${list(result.unofferedTools.map(quote), 5)}. If these or their servers have other names there, they wrongly count as unused.`,
    ]),
  });
}
