import type { CampaignOptions } from "../agents/commands/campaign/campaign.js";
import type { GateOptions } from "../agents/commands/gate/gate.js";
import type { TrimReplayOptions } from "../agents/commands/trim/trim.js";
import type { DiscoveryOptions } from "../agents/commands/discovery/discovery.js";
import type { TracesOptions } from "../agents/commands/traces/traces.js";
import type { FieldOptions } from "../io/records/read-fields.js";
import type { Definition } from "./command.js";
import { DECODING_FLAGS, FILE_FLAGS, flag, OUTPUT_FLAGS } from "./flags.js";
import { jsonText } from "./output.js";
import { memberList, named, numberFlag, numberList, once, pathFlag, repeated, tokenPrices } from "../base/parsers.js";

const TOKEN_PRICE = flag(
  "--price <kind=dollars,…>",
  "dollars a million tokens: input, cacheWrite, cacheRead, output",
  tokenPrices,
);
const TOP = flag("--top <n>", "how many tools a search gives (default: 5)", numberFlag);
const COMMON = [...FILE_FLAGS, ...OUTPUT_FLAGS];

const gate: Definition = {
  usage: "gate <file>",
  summary: "recall of needed skills or fields at every threshold",
  arguments: ["recorded scores, or payloads with theirs"],
  example: "data/skill-scores.jsonl --threshold 0.55",
  flags: [
    flag("--thresholds <a,b>", "the thresholds to try (default: every recorded score)", numberList),
    flag("--threshold <score>", "the one to look at in full (default: the highest safe one)", numberFlag),
    ...COMMON,
  ],
  async run([file], options: GateOptions, output) {
    const { gate } = await import("../agents/commands/gate/gate.js");
    await output.emit(await gate(file, options));
  },
};

const trim: Definition = {
  usage: "trim <file>",
  summary: "replay payload trimming: the saving by tool, and what it drops",
  arguments: ["recorded payloads with their scores"],
  example: "data/payloads.jsonl --threshold 0.35",
  flags: [
    flag("--threshold <score>", "a field that scores under this is dropped", numberFlag).makeOptionMandatory(),
    flag("--min-characters <n>", "leave smaller payloads alone (default: 300)", numberFlag),
    flag("--protect-critical", "count the saving with critical fields kept (default: test the scores alone)"),
    ...COMMON,
  ],
  async run([file], options: TrimReplayOptions, output) {
    const { trim } = await import("../agents/commands/trim/trim.js");
    await output.emit(await trim(file, options));
  },
};

const campaign: Definition = {
  usage: "campaign <file>",
  summary: "compare arms over tasks, and price their tokens again",
  arguments: ["one row for each run"],
  example: "data/campaign.jsonl --baseline plain --model claude-opus-5 --helper-price 0.042",
  flags: [
    flag("--baseline <arm>", "the arm that the others are compared with").makeOptionMandatory(),
    flag("--model <id>", "a model of the bundled price table; repeat it to price again", repeated, "models"),
    TOKEN_PRICE,
    flag("--helper-price <dollars>", "dollars a million of the helper's tokens", numberFlag),
    flag("--monthly-runs <n>", "also give the cost of a month of n runs", numberFlag),
    flag(
      "--combined <arm=a,b>",
      "an arm that joins others (default: those named a+b or both)",
      named(memberList, { example: "both=skills,trim" }),
    ),
    flag("--seed <n>", "for resampling tasks (default: 1)", numberFlag),
    ...COMMON,
  ],
  async run([file], options: CampaignOptions, output) {
    const { campaign } = await import("../agents/commands/campaign/campaign.js");
    await output.emit(await campaign(file, options));
  },
};

const billing: Definition = {
  usage: "billing <file>",
  summary: "recover each model's rates from billed calls",
  arguments: ["calls with a model, a usage and a cost"],
  example: "data/campaign.jsonl",
  flags: COMMON,
  async run([file], options: FieldOptions, output) {
    const { billing } = await import("../agents/commands/billing/billing.js");
    await output.emit(await billing(file, options));
  },
};

const traces: Definition = {
  usage: "traces <paths...>",
  summary: "split an agent's input by source, and replay ways to shrink it",
  arguments: ["an agent's logs, or folders of them, such as ~/.claude/projects"],
  example: "data/traces.jsonl --tools data/tools.json --model claude-opus-5",
  flags: [
    flag("--tools <file>", "the tool catalogue, where the traces hold no definitions; its side is catalogue"),
    flag("--model <id>", "price every call as this model (default: the one that it names)", once),
    flag("--always-top <n>", "how many of the most used tools discovery keeps loaded (default: 3)", numberFlag),
    flag("--sandbox", "someone would run a sandbox for model-written code"),
    flag("--answers", "show the start of the largest results"),
    ...[TOKEN_PRICE, TOP, ...DECODING_FLAGS, ...OUTPUT_FLAGS],
    flag("--keep-list <file>", "write the tools to keep, as JSON", pathFlag).helpGroup("Output:"),
  ],
  async run(paths, { keepList, ...options }: TracesOptions & { keepList?: string }, output) {
    const { traces } = await import("../agents/commands/traces/traces.js");
    const result = await traces(paths, options);
    const { formatVersion, recommendation, keep, alwaysLoaded, unusedTools } = result;
    await output.emit(result, [
      keepList,
      () => jsonText({ formatVersion, recommendation, keep, alwaysLoaded, unusedTools }),
    ]);
  },
};

const discovery: Definition = {
  usage: "discovery <catalogue> <queries>",
  summary: "how often tool search finds what a request needs",
  arguments: ["the tools; in --encoding, their side is catalogue", "requests, each with the tools that it needs"],
  example: "data/tools.json data/tool-queries.jsonl",
  flags: [
    flag("--always-loaded <a,b>", "tools that stay in the context", memberList),
    flag(
      "--synonym <word=a,b>",
      "a word that people use, with what the descriptions say",
      named(memberList, { example: "facture=invoice" }),
      "synonyms",
    ),
    flag("--answers", "show the requests' text"),
    ...[TOP, ...COMMON],
  ],
  async run([catalogue, queries = ""], options: DiscoveryOptions, output) {
    const { discovery } = await import("../agents/commands/discovery/discovery.js");
    await output.emit(await discovery(catalogue, queries, options));
  },
};

export const AGENT_COMMANDS = [gate, trim, campaign, billing, traces, discovery];
