import { type Message, option, say } from "../../../base/message.js";
import { count, list, type Maybe, plural } from "../../../base/words.js";
import type { Answer } from "../../../report/answer.js";
import { percent } from "../../../report/numbers.js";
import type { TracesResult } from "./analyse.js";
import { wordSaving } from "./cost-words.js";
import { shareOfReasoning, wordPrefix, wordWithoutPrefix } from "./prefix-answer.js";
import { differsFromReported, RULES } from "./recommend.js";

/** Providers seldom cache a prompt of fewer tokens. */
const SHORTEST_CACHED = 1024;

/** Subagents are sessions, but as evidence they count with the one that started them. */
function nameUnit({ conversations, sessions }: TracesResult): string {
  return conversations < sessions ? "conversation" : "session";
}

export function wordRareTools(result: TracesResult): string {
  const { heldOut, rareTools, builtInTools } = result;
  const unit = nameUnit(result);
  if (!heldOut) return `One ${unit} cannot show whether others need them.`;
  if (heldOut.missed === 0)
    return `No ${unit} used a ${builtInTools.length > 0 ? "removable " : ""}tool that no other did, so new ones are likely to use the same.`;
  return `${heldOut.missed === 1 ? "One" : count(heldOut.missed)} of ${plural(heldOut.sessions, unit)} used a tool that no other did (${list(rareTools, 3)}), so pruning may remove one that you need.`;
}

/** Where calls repeat their history and none reads from a cache, that is the first saving to take. */
export function wordCaching({ usage, reported, sessions, replays: [recorded] }: TracesResult): Maybe<string> {
  const saving = 1 - (recorded?.costWithCaching ?? 1) / (recorded?.costWithoutCaching ?? 1);
  return (
    usage?.cacheRead === 0 &&
    reported !== null &&
    reported.turns > sessions &&
    reported.inputTokens >= SHORTEST_CACHED * reported.turns &&
    `The provider reported no reads from its cache${saving > 0 ? `: caching alone could save up to ${percent(saving, 0)} of the cost` : ""}.`
  );
}

export function wordCodeExecution({ recommendation, share }: TracesResult): Message {
  const results = `Tool results are ${percent(share.results, 0, RULES.dominantShare)} of the input`;
  return {
    unknown: "The log does not show enough of the input to say whether code execution would pay.",
    no: `${results}, too little to justify a sandbox in which code would handle them.`,
    needsSandbox: say`${results}, so it could pay to let the model handle them in code, if someone would run a sandbox (${option("sandbox", true)}).`,
    consider: `${results} and you have a sandbox, so also try letting the model handle them in code.`,
  }[recommendation.codeExecution];
}

function wordGap(result: TracesResult): Maybe<string> {
  const { reported, resentReasoning } = result;
  if (!reported || !differsFromReported(result, RULES.notableGap)) return null;
  const { inputTokens, estimatedInputTokens } = reported;
  const missing = inputTokens - estimatedInputTokens;
  if (missing < 0)
    return `The log's text comes to ${count(estimatedInputTokens)} input tokens where the provider reported only ${count(inputTokens)}, so the estimates here are too high.`;
  const isReasoning = resentReasoning > missing / 2;
  const cause = `: about ${percent(shareOfReasoning(result), 0)} is the model's hidden reasoning, sent again on later turns`;
  return `The log accounts for only ${count(estimatedInputTokens)} of the ${count(inputTokens)} input tokens that the provider reported${isReasoning ? cause : `, so the ${result.unrecordedPrefix ? "other " : ""}shares here are of that part alone`}.`;
}

const SOURCES = {
  unrecorded: "the instructions and built-in tools",
  system: "the system prompt",
  user: "the user's messages",
  assistant: "the model's own replies",
  arguments: "the tools' arguments",
  results: "the tools' results",
} as const;

function wordLookElsewhere({ share }: TracesResult): string {
  const sources = Object.keys(SOURCES) as (keyof typeof SOURCES)[];
  const largest = sources.reduce((best, kind) => ((share[kind] ?? 0) > (share[best] ?? 0) ? kind : best));
  return `look for savings in ${SOURCES[largest]} (${percent(share[largest], 0)} of the input).`;
}

/** A server with no tool in use is one line of a configuration, so it is named in place of its tools. */
function advisePruning(result: TracesResult, evidence: string): Answer {
  const { tools, unusedTools, unusedServers, heldOut } = result;
  const unused = plural(unusedTools.length, "tool");
  const servers = `the ${unusedServers.length === 1 ? "server" : "servers"} ${list(unusedServers, 4)}`;
  const ofUnusedServers = tools.filter(({ server }) => server !== null && unusedServers.includes(server));
  const isWholeServers = ofUnusedServers.length === unusedTools.length;
  const removed = isWholeServers ? servers : "the tools that the full report lists under Remove";
  return {
    headline: isWholeServers
      ? `Disconnect ${servers}, whose ${unused} no session used.`
      : `Remove the ${unused} that no session used${unusedServers.length > 0 ? `, including all those of ${servers}` : ""}.`,
    support: [
      heldOut?.missed ? wordRareTools(result) : evidence,
      `Removing the unused ones saves ${wordSaving(result, "prune")}.`,
    ],
    next: heldOut?.missed
      ? "check the full report's list under Remove for any that a rare task needs, and take the others out of the agent's configuration."
      : `take ${removed} out of the agent's configuration.`,
  };
}

function wordWhyToLeave({ recommendation: { because }, builtInTools }: TracesResult): string {
  if (because === "alreadySearches") return "the agent already searches for those that it does not load";
  if (because === "searchSavesLittle")
    return "the sessions need many of them, and a search would not pay for its extra turns";
  return `every one is used${builtInTools.length > 0 ? " or built in" : ""}`;
}

function wordAdvice(result: TracesResult, total: number): Answer {
  const { recommendation, share, toolsOffered, toolsUsed, unusedTools, replays, alwaysLoaded, sessions } = result;
  const use = `${plural(sessions, "session")} used ${count(toolsUsed)} of ${plural(toolsOffered ?? 0, "tool")} offered`;
  const evidence = `${use}, and ${result.omitsPrefix ? "the known " : ""}definitions are ${percent(share.definitions, 0, RULES.smallShare)} of the input.`;
  const ifPruned = `Removing the ${plural(unusedTools.length, "unused tool")} would save ${wordSaving(result, "prune")}.`;
  if (recommendation.option === "prune") return advisePruning(result, evidence);
  if (recommendation.option === "discovery") {
    const extraTurns = replays.find((own) => own.option === "discovery")?.extraTurns ?? 0;
    return {
      headline: `Let the model search for its tools, and keep only ${count(alwaysLoaded.length)} always loaded${result.builtInTools.length > 0 ? " besides the built-in ones" : ""}.`,
      support: [
        evidence,
        `Searching saves ${wordSaving(result, "discovery")}, and takes ${plural(extraTurns, "more turn")}.`,
      ],
      next: say`check with \`recut discovery\` that the search finds the tools that your requests need.`,
    };
  }
  const unit = nameUnit(result);
  const cannotTell = "The log cannot show which tools to remove";
  switch (recommendation.because) {
    case "noDefinitions":
      return result.unrecordedPrefix ? wordPrefix(result, result.unrecordedPrefix) : wordWithoutPrefix(result, total);
    case "partlyUnread": {
      const parts = result.unread.filter(({ mayHideCalls }) => mayHideCalls);
      return {
        headline: `${cannotTell}, since part of it could not be read, and may hold tool calls.`,
        support: [`Not read: ${list(parts, 4, (part) => `${part.label.toLowerCase()} (${count(part.count)})`)}.`],
        next: "mend or convert what the warnings name, or leave out those sessions, and run this again.",
      };
    }
    case "farFromReported":
      return {
        headline: "There is no advice, since the log's text is far from what the provider says it was sent.",
        next: "check that the log holds each request whole, though on small calls a provider's own hidden prompt for tools can make up the gap.",
      };
    case "noCalls":
      return {
        headline: `${cannotTell}, since no session called one.`,
        support: [evidence],
        next: "check that the log records tool calls.",
      };
    case "namesDiffer":
      return {
        headline: `${cannotTell}, since the definitions lack tools that were called, such as ${result.unofferedTools[0]}.`,
        next: say`check that ${option("tools")} has all of this agent's servers, under the names that the log gives them.`,
      };
    case "fewSessions":
      return {
        headline: `Do not remove tools yet: ${plural(result.conversations, `${unit} is`, `${unit}s are`)} too few to show which are needed.`,
        support: [evidence, ifPruned],
        next: `record at least ${RULES.fewestSessions} ${unit}s, and run this again.`,
      };
    case "unsteady":
      return {
        headline: "Do not remove tools yet: new sessions keep needing new ones.",
        support: [wordRareTools(result), ifPruned],
        next: "record more sessions, or choose by hand from the unused tools that the full report lists.",
      };
    default:
      return {
        headline: `Leave the tools as they are: ${wordWhyToLeave(result)}.`,
        support: [evidence],
        next: wordLookElsewhere(result),
      };
  }
}

/** The answer first. A gap to the reported usage qualifies all else, so it comes next; other savings fill any room. */
export function answerTraces(result: TracesResult, total: number): Answer {
  if (total === 0)
    return {
      headline: "The log holds no message text, so its input cannot be split.",
      next: "record each request whole, and run this again.",
    };
  const { support = [], ...advice } = wordAdvice(result, total);
  const couldPay = ["consider", "needsSandbox"].includes(result.recommendation.codeExecution);
  return {
    ...advice,
    support: [wordGap(result), ...support, wordCaching(result), couldPay && wordCodeExecution(result)],
  };
}
