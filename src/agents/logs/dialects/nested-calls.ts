import { getOrInsert, groupBy } from "../../../base/group-by.js";
import { quote } from "../../../base/words.js";
import { splitIntoPieces } from "../messages/pieces.js";
import { dropServerPrefix } from "../messages/tool-names.js";
import type { Dialect, Exchange } from "./dialect.js";
import { toDate } from "./period.js";
import type { ReadingNotes } from "./reading-notes.js";

/** A span, an observation or a run: one step of a traced program. */
export interface Step {
  readonly id: string;
  readonly parent: string;
  readonly trace: unknown;
  readonly start: number;
  /** Where the step looks like a model call. It may only wrap one. */
  readonly call: Exchange | undefined;
  /** The tool that it runs. A call made inside a tool is not the call that asked for the tool. */
  readonly tool: string | undefined;
  /** An agent's messages are not those of any one of its calls. */
  readonly isAgent?: boolean;
}

type CallStep = Step & { readonly call: Exchange };

/** So many steps above a call may hold its messages. */
const MOST_WRAPPERS = 2;

/** One call stands on several nested steps. Only the innermost counts, and only it knows of the cache. */
function pickInnermostCalls(steps: ReadonlyMap<string, Step>): CallStep[] {
  function listAncestors(step: Step): Step[] {
    const chain = new Set<Step>();
    let above = steps.get(step.parent);
    while (above && above.tool === undefined && !chain.has(above)) {
      chain.add(above);
      above = steps.get(above.parent);
    }
    return [...chain];
  }
  function withMessages(step: Step): Exchange {
    const call = step.call as Exchange;
    if (call.messages.length > 0) return call;
    const wrappers = listAncestors(step).filter(({ isAgent }) => !isAgent);
    const holder = wrappers.slice(0, MOST_WRAPPERS).find((wrapper) => wrapper.call?.messages.length)?.call ?? call;
    const { instructions, messages, tools, reply } = holder;
    return { ...call, instructions, messages, tools, reply };
  }
  const calls = [...steps.values()].filter(({ call }) => call);
  const outer = new Set(calls.flatMap(listAncestors));
  return calls
    .filter((step) => !outer.has(step))
    .sort((a, b) => a.start - b.start)
    .map((step) => ({ ...step, call: withMessages(step) }));
}

/** The runs of tools that none of a trace's calls shows, in its reply or, failing that, in its history. */
function listUnshown(runs: readonly Step[], calls: readonly CallStep[]): readonly Step[] {
  let unshown = runs;
  for (const side of ["reply", "messages"] as const) {
    for (const { call } of calls) {
      if (unshown.length === 0) return unshown;
      const shown = splitIntoPieces(call[side] ?? []).flatMap(({ tool }) => (tool ? dropServerPrefix(tool) : []));
      if (shown.length > 0) unshown = unshown.filter(({ tool }) => !shown.includes(dropServerPrefix(tool as string)));
    }
  }
  return unshown;
}

/** Gathers the steps of every file, since one trace may be spread over several. */
export function readSteps(
  findSteps: (record: Record<string, unknown>, notes: ReadingNotes) => Step[],
): Dialect["open"] {
  return (add, notes) => {
    const steps = new Map<string, Step>();
    /** A run that no call shows goes with the last call before it. */
    function assignRuns(calls: readonly CallStep[]): Map<Step, string[]> {
      const toolsRun = new Map<Step, string[]>();
      const answered = calls.filter(({ call }) => !call.notRun);
      const callsByTrace = groupBy(answered, ({ trace }) => trace);
      const allRuns = [...steps.values()].filter(({ tool }) => tool);
      for (const [trace, runs] of groupBy(allRuns, ({ trace }) => trace)) {
        const own = callsByTrace.get(trace) ?? [];
        for (const { start, tool = "" } of listUnshown(runs, own)) {
          const asker = own.findLast((step) => step.start <= start) ?? own[0];
          if (asker) getOrInsert(toolsRun, asker, () => []).push(tool);
          else notes.add("toolWithoutCall", quote(tool));
        }
      }
      return toolsRun;
    }
    return {
      take(record) {
        for (const step of findSteps(record, notes)) {
          if (step.call && steps.has(step.id)) notes.add("copy");
          steps.set(step.id, step);
        }
      },
      finish() {
        const calls = pickInnermostCalls(steps);
        const toolsRun = assignRuns(calls);
        for (const step of calls) {
          const time = toDate(step.start) ?? step.call.time;
          add({ ...step.call, time, toolsRun: toolsRun.get(step) ?? [] });
        }
      },
    };
  };
}
