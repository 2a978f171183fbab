import { groupBy } from "../../../base/group-by.js";
import { InputError } from "../../../base/input-error.js";
import { flag, numeric, type OptionsOf, toggle, withoutFlag } from "../../../base/option-specs.js";
import { type Groups, requireKnownOptions, requireWhole } from "../../../base/options.js";
import { memberList, named } from "../../../base/parsers.js";
import { type ResultOf, toResult } from "../../../base/result.js";
import { list, plural, present, quote } from "../../../base/words.js";
import { HARNESSES } from "../../../harnesses/harnesses.js";
import { FIELD_OPTIONS } from "../../../io/records/file-options.js";
import { readFields } from "../../../io/records/read-fields.js";
import type { Source } from "../../../io/records/records.js";
import { unwrapped } from "../../../io/records/values.js";
import { toolSearch } from "../../../runtime/tool-search.js";
import { type Interval, sum } from "../../../stats/counts.js";
import { exactBounds } from "../../../stats/intervals.js";
import { readCatalogue } from "../../logs/catalogue.js";
import type { ToolDefinition } from "../../logs/messages/definitions.js";

type Ranker = (query: string, tools: readonly ToolDefinition[]) => readonly string[] | Promise<readonly string[]>;

export const DISCOVERY_OPTIONS = {
  top: numeric("<n>", "how many tools a search gives (default: 5)"),
  alwaysLoaded: flag<readonly string[]>("<a,b>", "tools that stay in the context", memberList),
  synonyms: flag<Groups>(
    "<word=a,b>",
    "a word that people use, with what the descriptions say",
    named(memberList, { example: "facture=invoice" }),
  ),
  ranker: withoutFlag<Ranker>("your own search, to measure in place of ours; it gives tools' names, best first"),
  answers: toggle("show the requests' text"),
  ...FIELD_OPTIONS,
};
export type DiscoveryOptions = OptionsOf<typeof DISCOVERY_OPTIONS>;

export interface RequestRecall {
  /** Its number in the file. */
  readonly request: number;
  readonly query: string | null;
  readonly recall: number;
  readonly found: readonly string[];
  readonly missed: readonly string[];
}

export interface DiscoveryResult extends ResultOf<"discovery"> {
  readonly requests: readonly RequestRecall[];
  readonly tools: number;
  /** Those with a label in the catalogue. */
  readonly queries: number;
  readonly top: number;
  /** The mean over requests of the share of their labels found. An always-loaded tool counts as found. */
  readonly recall: number;
  /** 95% Clopper-Pearson, with each request as one trial. That errs wide where recalls lie between 0 and 1. */
  readonly recallInterval: Interval | null;
  /** What a perfect search would reach, since a request may need more tools than a search gives. */
  readonly bestPossibleRecall: number;
  /** The tools that some request needs and that none of those finds. */
  readonly neverFound: readonly { readonly tool: string; readonly neededBy: number }[];
  /** The tools that no request returns at all. */
  readonly neverReturned: readonly string[];
}

/**
 * Measures how often a tool search, ours or your own, finds the tools that labelled requests need.
 * @example
 * (await discovery("data/tools.json", "data/tool-queries.jsonl", { top: 5 })).recall; // 0.438
 */
export async function discovery(
  catalogue: Source,
  queries: Source,
  options: DiscoveryOptions = {},
): Promise<DiscoveryResult> {
  requireKnownOptions(options, DISCOVERY_OPTIONS, "discovery");
  const { top = 5, alwaysLoaded = [], ranker } = options;
  requireWhole(top, "top", 1);
  const { tools, input, otherEncoding } = await readCatalogue(catalogue, options.encoding);
  const reading = { ...options, encoding: otherEncoding };
  const { search } = toolSearch(tools, options);
  const names = new Set(tools.map(({ name }) => name));
  const labelled: { query: string; labels: string[] }[] = [];
  const read = await readFields(queries, { names: ["query", "tools"], harnesses: HARNESSES }, reading, (fields) => {
    const given = unwrapped(fields.require("tools")) ?? [];
    const labels = Array.isArray(given) ? given.map(String) : String(given).split(/[,;|\n]/);
    labelled.push({
      query: fields.name("query"),
      labels: [...new Set(labels.map((label) => label.trim()).filter(Boolean))],
    });
  });

  const requests: RequestRecall[] = [];
  const [returned, everFound] = [new Set(alwaysLoaded), new Set<string>()];
  let sumOfBestRecalls = 0;
  for (const [index, { query, labels }] of labelled.entries()) {
    const found = (ranker ? await ranker(query, tools) : search(query).map(({ name }) => name)).slice(0, top);
    for (const name of found) returned.add(name);
    const needed = labels.filter((label) => names.has(label));
    const missed = needed.filter((name) => !found.includes(name) && !alwaysLoaded.includes(name));
    if (needed.length === 0) continue;
    for (const name of needed) if (!missed.includes(name)) everFound.add(name);
    sumOfBestRecalls += Math.min(
      1,
      (top + needed.filter((name) => alwaysLoaded.includes(name)).length) / needed.length,
    );
    const recall = (needed.length - missed.length) / needed.length;
    requests.push({ request: index + 1, query: options.answers ? query : null, recall, found, missed });
  }
  const strangers = [...new Set(labelled.flatMap(({ labels }) => labels).filter((label) => !names.has(label)))];
  if (requests.length === 0)
    throw new InputError(
      `No request in ${read.input.name} names a tool of the catalogue. They name ${list(strangers, 5, quote) || "none"}.`,
    );
  const misses = requests.flatMap(({ missed }) => missed).filter((name) => !everFound.has(name));
  const neverFound = [...groupBy(misses, (name) => name)].map(([tool, own]) => ({ tool, neededBy: own.length }));
  const sumOfRecalls = sum(requests.map(({ recall }) => recall));
  return toResult("discovery", {
    requests,
    tools: tools.length,
    queries: requests.length,
    top,
    recall: sumOfRecalls / requests.length,
    recallInterval: exactBounds({ successes: sumOfRecalls, trials: requests.length }, 0.025),
    bestPossibleRecall: sumOfBestRecalls / requests.length,
    neverFound: neverFound.sort((a, b) => b.neededBy - a.neededBy),
    neverReturned: [...names].filter((name) => !returned.has(name)),
    inputs: [input, read.input],
    warnings: present([
      ...read.warnings,
      strangers.length > 0 &&
        `Left out: ${plural(strangers.length, "label")} that the catalogue lacks (${list(strangers, 3, quote)}), and with them ${plural(labelled.length - requests.length, "request")}.`,
      names.size < tools.length &&
        `${plural(tools.length - names.size, "tool")} of the catalogue repeat another's name. A label is met by any tool of that name.`,
    ]),
  });
}
