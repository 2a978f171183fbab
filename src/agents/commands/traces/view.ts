import { asText, type Message, option, say } from "../../../base/message.js";
import { count, list, type Maybe, plural, present } from "../../../base/words.js";
import { openingSections } from "../../../report/answer.js";
import {
  type Block,
  type Chart,
  type Column,
  charts,
  MOST_LISTED,
  note,
  type Section,
  section,
  shownOf,
  table,
  text,
  type View,
} from "../../../report/blocks.js";
import { BAR, bands, barChart, bySeries, chart, quantity, STACKED_LEGEND } from "../../../report/chart-parts.js";
import { frame } from "../../../report/frame.js";
import { decimal, dollars, percent, whole } from "../../../report/numbers.js";
import { COLOUR, SERIES } from "../../../report/palette.js";
import type { Unread } from "../../logs/dialects/reading-notes.js";
import { pricingInWords, wordUnpriced } from "../../pricing/prices-view.js";
import type { TracesResult } from "./analyse.js";
import { answerTraces, wordCaching, wordCodeExecution, wordRareTools } from "./answer.js";
import { countInput, type ToolCost } from "./audit.js";
import { type Replay, SEARCH_CALL_TOKENS } from "./replays.js";

const KINDS = {
  definitions: "Tool definitions",
  results: "Tool results",
  arguments: "Tool arguments",
  system: "System prompt",
  user: "User",
  assistant: "Assistant",
  unrecorded: "System prompt and tools, not recorded",
} as const;
type Kind = keyof typeof KINDS;
const OPTIONS = {
  asRecorded: "No change",
  prune: "Prune",
  discovery: "Discovery",
  codeExecution: "Code, at best",
} as const;
const TOKEN_AXIS = { title: "Input tokens", format: "~s", tickCount: 4 };

function colourBy(kinds: readonly Kind[]): object {
  const all = Object.keys(KINDS);
  const colours = kinds.map((kind) => SERIES[all.indexOf(kind)] ?? COLOUR.ink);
  return bySeries(
    kinds.map((kind) => KINDS[kind]),
    colours,
  );
}

const MOST_TURNS_CHARTED = 200;

function turnChart({ byTurn: allTurns, tokens }: TracesResult): Chart {
  const byTurn = allTurns.slice(0, MOST_TURNS_CHARTED);
  const title =
    byTurn.length < allTurns.length ? `The context in the first ${byTurn.length} turns` : "The context, turn by turn";
  const kinds = (Object.keys(KINDS) as Kind[]).filter((kind) => tokens[kind]);
  const order: Kind[] = ["unrecorded", "definitions", "system", "user", "assistant", "arguments", "results"];
  const values = byTurn.flatMap((row) =>
    kinds.map((kind) => ({
      turn: row.turn,
      series: KINDS[kind],
      order: order.indexOf(kind),
      tokens: Math.round(row[kind] ?? 0),
    })),
  );
  const step = Math.ceil(byTurn.length / 12);
  return chart(title, "The mean input at each turn, stacked by where it comes from.", {
    height: 200,
    data: { values },
    mark: "bar",
    encoding: {
      x: {
        field: "turn",
        type: "ordinal",
        axis: {
          title: "Turn (mean of the sessions that reach it)",
          labelAngle: 0,
          values: byTurn.map(({ turn }) => turn).filter((turn) => (turn - 1) % step === 0),
        },
      },
      y: quantity("tokens", undefined, TOKEN_AXIS),
      color: { ...colourBy(kinds), legend: STACKED_LEGEND },
      order: { field: "order" },
    },
  });
}

const nameOf = ({ tool }: { tool: string | null }): string => tool ?? "(no call)";

function toolChart(tools: readonly ToolCost[]): Maybe<Chart> {
  const kinds = ["definitions", "arguments", "results"] as const;
  const { y, ...frame } = bands(tools.map(nameOf));
  const values = tools.flatMap((tool, band) =>
    kinds.map((kind, order) => ({ band, order, series: KINDS[kind], tokens: tool[kind] })),
  );
  const x = quantity("tokens", undefined, { ...TOKEN_AXIS, title: "Input tokens over all turns" });
  return (
    tools.length > 0 &&
    chart("The costliest tools", "Tokens by tool, split into definitions, arguments and results.", {
      ...frame,
      data: { values },
      mark: BAR,
      encoding: { y, x, color: colourBy(kinds), order: { field: "order" } },
    })
  );
}

/** The opening has room for a few sentences, and the rest stand in their sections. */
function unlessTold(opening: Section, sentence: Maybe<Message>): Maybe<Message> {
  return (
    sentence && !opening.blocks.some((block) => "text" in block && asText(block.text) === asText(sentence)) && sentence
  );
}

function optionsSection(result: TracesResult, opening: Section): Section {
  const { replays, keep, alwaysLoaded, top, pricings } = result;
  const scale = replays[0]?.costWithCaching ?? null;
  return section("options", "The options, replayed", [
    table<Replay>("Options", replays, [
      ["Option", ({ option }) => OPTIONS[option]],
      ["Input tokens", ({ inputTokens }) => count(inputTokens)],
      ["Saving", ({ saving }) => percent(saving)],
      ["Extra turns", ({ extraTurns }) => count(extraTurns).replace("-", "−")],
      scale !== null && ["Cost with caching", ({ costWithCaching }) => dollars(costWithCaching, scale)],
      scale !== null && ["Without", ({ costWithoutCaching }) => dollars(costWithoutCaching, scale)],
    ]),
    charts(
      barChart(
        "Input tokens by option",
        "Input tokens under each option.",
        TOKEN_AXIS,
        replays.map(({ option, inputTokens }) => ({
          name: OPTIONS[option],
          value: inputTokens,
          label: count(inputTokens),
        })),
      ),
    ),
    note(unlessTold(opening, wordCodeExecution(result)), unlessTold(opening, wordCaching(result))),
    note(
      replays.some(({ option }) => option === "prune") &&
        `Prune drops the loaded tools that no session used, and keeps ${count(keep.length)}.`,
    ),
    note(
      replays.some(({ option }) => option === "discovery") &&
        `Discovery keeps ${list(alwaysLoaded) || "only the search tool"} loaded. The first use of any other takes one more turn and ${SEARCH_CALL_TOKENS} tokens, and appends that tool with up to ${top - 1} others of the mean size. It assumes that the search always finds it: recut discovery tests that.`,
    ),
    note(
      "Code execution is an upper bound: no result enters the context, a run of calls with no user between them becomes its first call, only the session's own tools are read, and the script costs nothing more. Much of what it saves on definitions, pruning or discovery saves with no sandbox.",
    ),
    note(
      "These costs are of the estimated tokens, not bills. With caching, each turn reads the whole of the one before and writes the rest; nothing is shared between sessions. The model is assumed to act as it did.",
      scale !== null &&
        result.totalCost?.basis === "usage" &&
        "Where the reported usage costs less than No change, the opening scales its saving down to match.",
      ...pricings.map(pricingInWords),
      scale === null && say`For costs, add ${option("model")} or ${option("price")}.`,
    ),
  ]);
}

/** Every name, since this is what a reader acts on. */
function listTools(result: TracesResult, opening: Section): Maybe<Block>[] {
  const { keep, unusedTools, unusedTokens, alwaysLoaded, recommendation, servers, toolsOffered } = result;
  const listAll = (label: string, names: readonly string[]): Maybe<Block> =>
    text(names.length > 0 && `${label} (${count(names.length)}): ${names.join(", ")}.`);
  const usedServers = servers
    .filter(({ server, calls }) => server !== null && calls > 0)
    .sort((a, b) => b.calls - a.calls)
    .map(({ server, calls }) => `${server} (${plural(calls, "call")})`);
  const removal = { prune: "Remove", discovery: "Never used; leave to the search" }[recommendation.option as string];
  return [
    listAll("Keep", keep),
    recommendation.option === "discovery" && listAll("Of those, keep loaded", alwaysLoaded),
    listAll(removal ?? "Not used here, but not shown to be safe to remove", unusedTools),
    listAll("Servers used", usedServers),
    listAll("Servers never used", result.unusedServers),
    text(
      unusedTools.length > 0 && `The definitions of the unused tools take ${whole(unusedTokens)} input tokens.`,
      unusedTools.length > 0 && unlessTold(opening, wordRareTools(result)),
      toolsOffered === null &&
        keep.length > 0 &&
        say`The log names only the tools that were called. With ${option("tools")}, this also lists the unused ones and what they cost.`,
    ),
  ];
}

type Total = readonly [label: string, amount: string];

function totalsTable(heading: string, rows: readonly Maybe<Total>[]): Maybe<Block> {
  return table(heading, present(rows), [
    [heading, ([label]) => label, "prose"],
    ["Amount", ([, amount]) => amount, "prose"],
  ]);
}

/** The estimate from the log's text and the provider's count differ, so each has its own table, with its own shares. */
function totalsTables(result: TracesResult, total: number): Maybe<Block>[] {
  const { sessions, turns, toolsUsed, toolsOffered, reported, totalCost, share, unrecordedPrefix: prefix } = result;
  const scope = totalCost && totalCost.turns < turns ? ` for ${count(totalCost.turns)} of ${count(turns)} calls` : "";
  const cost = totalCost && `${dollars(totalCost.dollars)}${scope}${wordUnpriced(totalCost.unpricedCharges)}`;
  const isByUsage = totalCost?.basis === "usage";
  const reportedCost = isByUsage ? cost : result.reportedCost !== null && dollars(result.reportedCost);
  return [
    totalsTable("From the log", [
      ["Tool calls", `${count(result.toolCalls)} in ${plural(turns, "turn")} of ${plural(sessions, "session")}`],
      ["Tools used", `${count(toolsUsed)} of ${toolsOffered === null ? "an unknown number" : count(toolsOffered)}`],
      ["Input tokens, estimated", `${count(total)}, or ${whole(total / sessions)} a session`],
      prefix && [KINDS.unrecorded, `${percent(share.unrecorded, 0)} of the estimated input`],
      result.systemShareOfOpening !== null && [
        KINDS.system,
        `${percent(result.systemShareOfOpening, 0)} of the opening context`,
      ],
      !isByUsage && cost && ["Cost, estimated with caching", cost],
    ]),
    totalsTable("From the provider", [
      reported && [
        "Input tokens, reported",
        `${count(reported.inputTokens)} on ${plural(reported.turns, "turn")}; the estimate for those is ${decimal(reported.estimatedInputTokens / reported.inputTokens, 2)} times that`,
      ],
      prefix && [
        KINDS.unrecorded,
        `${percent(prefix.shareOfReported, 0)} of the reported input, or ${whole(prefix.meanTokens)} tokens a turn${prefix.cost === null ? "" : `; ${dollars(prefix.cost)} over ${plural(prefix.turns, "turn")}`}`,
      ],
      reportedCost && ["Cost of the reported usage", reportedCost],
    ]),
  ];
}

/** What could not be read, and what was read but has no count. */
function listLeftOut({ unread, deferredTools, skippedParts, resentReasoning }: TracesResult): Omit<Unread, "reason">[] {
  const uncounted = [
    { label: "Definitions of deferred tools", count: deferredTools.length },
    { label: "Parts with no text, such as images or encrypted reasoning", count: skippedParts },
    { label: "Tokens of hidden reasoning that later turns were sent again, estimated", count: resentReasoning },
  ];
  return [...unread, ...uncounted.flatMap((part) => (part.count > 0 ? { ...part, mayHideCalls: false } : []))];
}

export function viewTraces(result: TracesResult): View {
  const { tokens, share, tools, servers, reported, largestResults, unrecordedPrefix } = result;
  const total = countInput(result);
  const shareLabel = reported ? "Share of the estimate" : "Share of input";
  const tokenColumns: Column<Omit<ToolCost, "tool" | "sessions">>[] = [
    ["Calls", ({ calls }) => count(calls)],
    ["Definitions", ({ definitions }) => whole(tokens.definitions === null ? null : definitions)],
    ["Arguments", (own) => count(own.arguments)],
    ["Results", ({ results }) => count(results)],
    [shareLabel, (own) => percent(own.tokens / total)],
  ];
  // A source that lies wholly within the unrecorded part would read as zero.
  const kinds = (Object.keys(KINDS) as Kind[]).filter((kind) =>
    unrecordedPrefix ? tokens[kind] || (kind !== "system" && kind !== "definitions") : kind !== "unrecorded",
  );
  const isUnknown = (kind: Kind): boolean =>
    tokens[kind] === null || (kind === "system" && result.omitsPrefix && tokens.system === 0);
  const answer = answerTraces(result, total);
  const [opening] = openingSections(answer);
  return frame(result, {
    title: "Where the tokens go",
    answer,
    detail: [
      section("figures", null, totalsTables(result, total)),
      section("tools", "Tools to keep and to remove", [
        ...listTools(result, opening),
        charts(toolChart(tools.slice(0, 12))),
        table<ToolCost>("Tokens by tool", tools.slice(0, MOST_LISTED), [["Tool", nameOf], ...tokenColumns]),
        note(shownOf(tools.length)),
        table<(typeof servers)[number]>(
          "Tokens by server",
          servers.some(({ server }) => server) ? servers.toSorted((a, b) => b.tokens - a.tokens).slice(0, 20) : [],
          [["Server", ({ server }) => server ?? "(none)"], ...tokenColumns],
        ),
        largestResults.length > 0 && { kind: "subheading", text: "The largest results" },
        table("The largest results", largestResults.slice(0, 5), [
          ["Tool", nameOf],
          ["Session", ({ session, sessionId }) => sessionId ?? count(session)],
          ["Tokens", (own) => count(own.tokens)],
          ["Times sent", ({ timesSent }) => count(timesSent)],
          largestResults.some(({ excerpt }) => excerpt) && ["Start", ({ excerpt }) => excerpt ?? "", "quotation"],
        ]),
        result.neighbours.length > 0 && { kind: "subheading", text: "Tools that are easily confused" },
        table("Tools that are easily confused", result.neighbours.slice(0, 10), [
          ["Tool", (pair) => pair.tools[0]],
          ["Neighbour", (pair) => pair.tools[1], "name"],
          ["Similarity", ({ similarity }) => decimal(similarity, 2)],
        ]),
      ]),
      section("split", "Where the input comes from", [
        table("Input by source", kinds, [
          ["Source", (kind) => KINDS[kind]],
          ["Tokens", (kind) => (isUnknown(kind) ? "unknown" : whole(tokens[kind]))],
          [shareLabel, (kind) => percent(isUnknown(kind) ? null : share[kind])],
        ]),
        charts(total > 0 && turnChart(result)),
        note(
          "Every count is a local estimate, and counts a text on each turn that sends it again.",
          unrecordedPrefix &&
            `The part that is not recorded is measured from the reported input, less the text that the log shows${tokens.definitions ? " and the catalogue's definitions" : ""}.`,
        ),
      ]),
      total > 0 ? optionsSection(result, opening) : section("options", null, []),
      section("unread", "What is left out", [
        table("What is left out", listLeftOut(result), [
          ["Part of the logs", ({ label }) => label],
          ["Count", (part) => count(part.count)],
          ["May hold tool calls", ({ mayHideCalls }) => (mayHideCalls ? "yes" : "no")],
        ]),
      ]),
    ],
    terms: [
      [
        "Tokens",
        "Counted with OpenAI's o200k tokenizer, on each text and on each definition as JSON. Providers format both in their own ways, so the truth may differ by a quarter, and by much more on tiny calls with tools.",
      ],
      [
        "The rules",
        "Definitions under a tenth of the input gain nothing from discovery. With at most 20 tools in use, and few sessions needing one of their own, prune. Otherwise search, if that saves a tenth of the input. Code execution only where results are over half of the input and someone runs the sandbox.",
      ],
    ],
  });
}
