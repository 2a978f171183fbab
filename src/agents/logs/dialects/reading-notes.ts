import type { Message } from "../../../base/message.js";
import { MessageSet } from "../../../base/message.js";
import { plural } from "../../../base/words.js";

interface Finding {
  readonly unit: string;
  /** Its row in the report, for what is left out of the figures. */
  readonly label?: string;
  /** A tool call could be in it, so no tool is known to be unused. */
  readonly mayHideCalls?: boolean;
  readonly warn?: (amount: string, example: string) => string;
}

const FINDINGS = {
  unknownRecord: {
    unit: "record",
    label: "Records in no known format",
    mayHideCalls: true,
    warn: (records, example) => `Passed over: ${records} in no known format. The first is ${example}.`,
  },
  brokenLine: {
    unit: "line",
    label: "Torn or invalid lines",
    mayHideCalls: true,
    warn: (lines, place) =>
      `Passed over: ${lines} of torn or invalid JSON, to mend or delete. The first is in ${place}.`,
  },
  /** Without it, the log is as it was a moment earlier. */
  unfinishedLine: {
    unit: "last line",
    label: "Last lines that are cut off",
    warn: (lines, place) => `Passed over: ${lines} cut off, first in ${place}. The agent may still be writing.`,
  },
  unknownResponse: {
    unit: "call",
    label: "Responses of an unknown shape",
    mayHideCalls: true,
    warn: (calls, shape) =>
      `The response to ${calls} has a shape that is not known, such as ${shape}. Its tool calls and usage may be missing.`,
  },
  unknownBlock: {
    unit: "block",
    label: "Blocks of an unknown shape",
    mayHideCalls: true,
    warn: (_blocks, finding) => `${finding} Their tokens, and any tool calls among them, are not counted.`,
  },
  noContent: {
    unit: "call",
    label: "Calls logged without their text",
    mayHideCalls: true,
    warn: (calls) => `The log has no messages and no reply for ${calls}. Turn on the capture of content.`,
  },
  unknownScript: {
    unit: "script",
    label: "Scripts whose tools are not logged",
    mayHideCalls: true,
    warn: (scripts) => `Codex ran ${scripts} that could call any tool, and its log does not say which were called.`,
  },
  missingSubagent: {
    unit: "tool call",
    label: "Tool calls of a subagent whose log is missing",
    mayHideCalls: true,
    warn: (calls) => `Left out: ${calls} of a subagent whose own log is missing. Name the project's whole folder.`,
  },
  toolWithoutCall: {
    unit: "tool run",
    label: "Tool runs in a trace with no model call",
    mayHideCalls: true,
    warn: (runs, tool) => `Left out: ${runs} whose trace has no model call, such as ${tool}. Export each trace whole.`,
  },
  failed: {
    unit: "call",
    label: "Calls that ended in an error",
    warn: (calls) => `Left out: ${calls} that ended in an error.`,
  },
  cached: {
    unit: "call",
    label: "Calls that a local cache answered",
    warn: (calls) => `Left out: ${calls} that a local cache answered, and no model.`,
  },
  copy: { unit: "call", label: "Copies of a call that is counted once" },
  sideCall: { unit: "call", label: "Calls beside the conversation, in the usage and cost only" },
  unknownUsage: {
    unit: "call",
    label: "Calls whose usage cannot be read",
    warn: (calls, reason) => `The reported usage of ${calls} is left out: ${reason}`,
  },
  automatic: {
    unit: "call",
    warn: (calls) =>
      `In ${calls}, the SDK ran tools and asked the model again by itself. It logs only the last usage, so the reported tokens and cost are too low.`,
  },
  mismatch: {
    unit: "call",
    warn: (calls, example) =>
      `The usage of ${calls} does not match its own total, so the reported tokens and cost may be wrong. In the first, ${example}.`,
  },
  overlap: {
    unit: "call",
    warn: (calls) =>
      `The usage of ${calls} has the same tokens as both read from the cache and written to it. They count once, as read.`,
  },
} satisfies Record<string, Finding>;

export type Reason = keyof typeof FINDINGS;

/** A part of the logs that is left out of the figures. */
export interface Unread {
  readonly reason: Reason;
  readonly label: string;
  readonly count: number;
  /** If so, no tool is called unused, and there is no advice. */
  readonly mayHideCalls: boolean;
}

/** Counts what the readers leave out or doubt, and keeps the first example of each. */
export class ReadingNotes {
  /** Those that need no count. */
  readonly warnings = new MessageSet();
  private readonly found = new Map<Reason, { count: number; readonly example: string }>();

  add(reason: Reason, example: string = "", count: number = 1): void {
    const earlier = this.found.get(reason);
    if (earlier) earlier.count += count;
    else if (count > 0) this.found.set(reason, { count, example });
  }

  listUnread(): Unread[] {
    return [...this.found].flatMap(([reason, { count }]) => {
      const { label, mayHideCalls = false }: Finding = FINDINGS[reason];
      return label ? { reason, label, count, mayHideCalls } : [];
    });
  }

  listWarnings(): Message[] {
    const counted = [...this.found].flatMap(([reason, { count, example }]) => {
      const { unit, warn }: Finding = FINDINGS[reason];
      return warn?.(plural(count, unit), example) ?? [];
    });
    return [...this.warnings, ...counted];
  }
}
