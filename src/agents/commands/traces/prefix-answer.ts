import { type Message, option, say } from "../../../base/message.js";
import { count, list, plural } from "../../../base/words.js";
import type { Answer } from "../../../report/answer.js";
import { dollars, percent, whole } from "../../../report/numbers.js";
import type { TracesResult } from "./analyse.js";
import { wordTotal } from "./cost-words.js";
import type { UnrecordedPrefix } from "./unrecorded-prefix.js";

export function shareOfReasoning({ resentReasoning, reported }: TracesResult): number {
  return reported ? resentReasoning / reported.inputTokens : 0;
}

const LOWER_REASONING = "try a lower reasoning effort, since the reasoning is more of the input than the tools are.";

function wordNextForPrefix(result: TracesResult, prefix: UnrecordedPrefix): Message {
  if (result.inputs.some(({ role }) => role === "catalogue"))
    return say`give ${option("tools")} only the servers that were loaded, since your catalogue is larger than the part that is not recorded.`;
  if (shareOfReasoning(result) > (prefix.shareOfReported ?? 0)) return LOWER_REASONING;
  const remedy = say`give your servers' tool lists with ${option("tools")}`;
  if (prefix.deferredTools > 0)
    return say`${remedy}, to see what is loaded besides the ${plural(prefix.deferredTools, "tool")} that a search already keeps out.`;
  return prefix.searches
    ? "look for savings in the instructions, since a search already keeps the MCP tools out until they are needed."
    : say`to see which MCP tools are unused and what they cost, ${remedy}.`;
}

/** The opening for a log with no tool definitions, and no usage to measure them from. */
export function wordWithoutPrefix({ sessions, turns, toolsUsed, reported }: TracesResult, total: number): Answer {
  const byProvider = reported
    ? `, while the provider reported ${count(reported.inputTokens)} for ${count(reported.turns)} of ${plural(turns, "turn")}`
    : "";
  return {
    headline: "The log holds no tool definitions, so it cannot show which tools to remove.",
    support: [
      `${plural(sessions, "session")} used ${plural(toolsUsed, "tool")}, and the text in the log comes to an estimated ${plural(total, "input token")}${byProvider}.`,
    ],
    next: say`${toolsUsed > 0 ? "give the tools'" : "if the agent has tools, give their"} definitions with ${option("tools")}.`,
  };
}

/** The same, where the usage gives their size. */
export function wordPrefix(result: TracesResult, prefix: UnrecordedPrefix): Answer {
  const { servers, sessions, toolsUsed, totalCost, tokens } = result;
  const usedServers = servers.toSorted((a, b) => b.calls - a.calls).flatMap(({ server }) => server ?? []);
  const subject =
    tokens.system > 0
      ? "The tools and further instructions, which the log does not record,"
      : "The system prompt and tools, which the log does not record,";
  return {
    headline: `${subject} take about ${whole(prefix.meanTokens)} tokens a turn: ${percent(prefix.shareOfReported, 0)} of the input that the provider reported.`,
    support: [
      `${plural(sessions, "session")} used ${plural(toolsUsed, "tool")}, ${usedServers.length > 0 ? `and called ${plural(usedServers.length, "MCP server")}: ${list(usedServers, 5)}` : "and called no MCP server"}.`,
      totalCost?.basis === "usage" &&
        `The prompt and tools cost ${dollars(prefix.pricedCost)} of ${wordTotal(result, totalCost)}, and removing tools can save only some of that.`,
    ],
    next: wordNextForPrefix(result, prefix),
  };
}
