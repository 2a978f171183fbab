import { basename } from "node:path";
import { InputError } from "../../base/input-error.js";
import { type Message, mapText, option, say } from "../../base/message.js";
import { recordOf } from "../../base/objects.js";
import type { InputInfo } from "../../base/result.js";
import { count, list, plural, sentences } from "../../base/words.js";
import { HARNESSES } from "../../harnesses/harnesses.js";
import { type Location, locate } from "../../io/files/locate.js";
import { placeIn, RecordError, SHARD_PLACES } from "../../io/files/place.js";
import type { FileOptions } from "../../io/records/file-options.js";
import { planFile } from "../../io/records/file-plan.js";
import { readRecords } from "../../io/records/read-records.js";
import { type Source, unpack } from "../../io/records/records.js";
import { sum } from "../../stats/counts.js";
import { type ReadUsage, readUsage } from "../pricing/read-usage.js";
import { allTokensOf } from "../pricing/usage.js";
import type { Session, Turn } from "./conversation.js";
import type { Dialect, DialectReader, Exchange } from "./dialects/dialect.js";
import { DIALECTS, findDialect } from "./dialects/dialects.js";
import type { Period } from "./dialects/period.js";
import { ReadingNotes, type Unread } from "./dialects/reading-notes.js";
import { splitIntoCalls } from "./dialects/split-calls.js";
import { describeShape } from "./messages/message.js";
import type { SessionBuilder } from "./session-builder.js";
import type { ToolFacts } from "./toolsets.js";

/** What the logs hold. */
export interface Logs {
  readonly sessions: readonly Session[];
  /** Billed, but part of no session. */
  readonly sideCalls: readonly Turn[];
  readonly facts: ToolFacts;
  readonly period: Period | null;
  readonly inputs: readonly InputInfo[];
  readonly unread: readonly Unread[];
  readonly warnings: readonly Message[];
}

const KNOWN_LOGS = `recut reads the logs of ${DIALECTS.map(({ name }) => name).join("; ")}.`;
const RECORD_KEYS = DIALECTS.flatMap(({ keys = [] }) => keys);
/** Past this share of unknown blocks, the log is in a dialect of its own. */
const MOST_UNKNOWN = 0.25;

/** The split rests on the text, so a usage object that cannot be read costs only the comparison with it. */
function tryUsage({ usage: given, form, tier }: Exchange, notes: ReadingNotes): ReadUsage | null {
  if (Object.keys(given ?? {}).length === 0) return null;
  if (form === "transcript") {
    notes.warnings.add("A whole conversation's usage may be that of one call or of all, so it is not used.");
    return null;
  }
  try {
    const read = readUsage(given, tier);
    for (const assumption of read.assumptions) notes.warnings.add(assumption);
    if (read.overlap) notes.add("overlap");
    if (read.mismatch) notes.add("mismatch", read.mismatch);
    // Tracing tools write zeros where they were told nothing.
    return allTokensOf(read.usage) > 0 ? read : null;
  } catch (error) {
    if (!(error instanceof RecordError)) throw error;
    notes.add("unknownUsage", error.message);
    return null;
  }
}

/** A tracing tool was told to keep no text. A client's call may rightly have only a count. */
function lacksContent({ form, messages, reply, omitsPrefix, unreadResponse }: Exchange): boolean {
  return form === "call" && messages.length === 0 && !reply?.length && !omitsPrefix && !unreadResponse;
}

async function locateLogs(path: string): Promise<Location> {
  const location = await locate(path);
  if (!location.isFolder) return location;
  const isLog = (name: string): boolean => !DIALECTS.some(({ sideFiles }) => sideFiles?.test(name));
  const files = location.files.filter(({ name }) => isLog(name.slice(path.length - 1)));
  if (files.length === 0) throw new InputError(`The folder ${path} holds no log. ${KNOWN_LOGS}`);
  const skipped = location.skipped.filter((name) => isLog(`/${name}`));
  return { ...location, files, skipped: [...new Set(skipped.map((name) => basename(name)))] };
}

/** A warning is forwarded with its report, and a client names the folders of its logs after the user's own. */
function withoutLogFolders(warning: string, location: Location | undefined): string {
  const files = location?.isFolder ? location.files.filter(({ name }) => warning.includes(name)) : [];
  return files.reduce((text, { name }) => text.replaceAll(name, () => basename(name)), warning);
}

/** Hands each record to the reader of the dialect that claims it. */
async function readSource(
  source: Source,
  readers: ReadonlyMap<Dialect, DialectReader>,
  options: FileOptions,
  notes: ReadingNotes,
): Promise<InputInfo> {
  const { map = (row) => row, ...from } = unpack(source, "traces");
  const unclaimed = { records: 0, firstPlace: 0, firstShape: "", isCatalogue: false };
  let file = 0;
  /** A broken line, until it is known whether its file goes on. */
  let broken: string | undefined;
  function noteBroken(reason: "brokenLine" | "unfinishedLine"): void {
    if (broken !== undefined) notes.add(reason, withoutLogFolders(broken, location));
    broken = undefined;
  }
  function endFile(): void {
    noteBroken("unfinishedLine");
    for (const reader of readers.values()) reader.endFile?.();
  }
  function moveTo(place: number): void {
    if (Math.floor(place / SHARD_PLACES) !== file) endFile();
    file = Math.floor(place / SHARD_PLACES);
    noteBroken("brokenLine");
  }
  function takeBrokenLine(place: number, placeInWords: string): void {
    moveTo(place);
    broken = placeInWords;
  }
  function take(record: Record<string, unknown>, place: number): void {
    moveTo(place);
    const dialect = findDialect(record);
    if (dialect) readers.get(dialect)?.take(record);
    else if (unclaimed.records++ === 0) {
      const isCatalogue = "inputSchema" in record || "tools" in recordOf(record.result);
      Object.assign(unclaimed, { firstPlace: place, firstShape: describeShape(record), isCatalogue });
    }
  }
  const location = typeof from.from === "string" ? await locateLogs(from.from) : undefined;
  const read = await readRecords(
    { ...from, map: (row) => (Array.isArray(row) ? { messages: row } : map(row)) },
    "input",
    planFile(options),
    {
      harnesses: HARNESSES,
      mixesKinds: true,
      isAgentLog: true,
      wants: (key) => RECORD_KEYS.includes(key),
      take,
      takeBrokenLine,
    },
    location,
  );
  endFile();
  const { name, rows } = read.input;
  if (unclaimed.records === rows) {
    throw new InputError(
      unclaimed.isCatalogue
        ? say`${name} is a list of tools, and holds no conversation. Give it as ${option("tools")}, beside a log.`
        : `${name} is in no trace format that is known: its first record is ${unclaimed.firstShape}. ${KNOWN_LOGS}`,
    );
  }
  if (unclaimed.records > 0) {
    const example = `${unclaimed.firstShape}, in ${placeIn(read.where, unclaimed.firstPlace)}`;
    notes.add("unknownRecord", withoutLogFolders(example, location), unclaimed.records);
  }
  for (const warning of read.warnings)
    notes.warnings.add(mapText(warning, (text) => withoutLogFolders(text, location)));
  return read.input;
}

function checkUnknownBlocks({ total, unknown }: SessionBuilder["pieces"], notes: ReadingNotes): void {
  if (unknown.size === 0) return;
  const blocks = sum([...unknown.values()]);
  const shapes = list(
    [...unknown].sort(([, a], [, b]) => b - a),
    4,
    ([shape]) => shape,
  );
  const finding = `${count(blocks)} of the ${plural(total, "block")} in the messages ${blocks === 1 ? "has" : "have"} a shape that is not known: ${shapes}.`;
  if (blocks > MOST_UNKNOWN * total)
    throw new InputError(
      `${finding} That is too many to leave out. Convert the messages to OpenAI's or Anthropic's form.`,
    );
  notes.add("unknownBlock", finding, blocks);
}

/** Reads logs of any dialects, together, into sessions. */
export async function readLogs(
  sources: readonly Source[],
  builder: SessionBuilder,
  options: FileOptions,
): Promise<Logs> {
  const notes = new ReadingNotes();
  function addCall(exchange: Exchange): void {
    const { notRun, unreadResponse } = exchange;
    const reported = tryUsage(exchange, notes);
    // A call that failed after the model read it is still billed.
    if (notRun === "cached" || (notRun && !reported?.usage.output)) notes.add(notRun);
    else builder.add(exchange, reported);
    if (!notRun && lacksContent(exchange)) notes.add("noContent");
    if (unreadResponse && !notRun) notes.add("unknownResponse", describeShape(unreadResponse));
  }
  function add(exchange: Exchange): void {
    for (const call of splitIntoCalls(exchange)) addCall(call);
    if (exchange.automaticCalls) notes.add("automatic");
  }
  const readers = new Map(DIALECTS.map((dialect) => [dialect, dialect.open(add, notes)]));
  const inputs: InputInfo[] = [];
  for (const source of sources) inputs.push(await readSource(source, readers, options, notes));
  for (const reader of readers.values()) reader.finish?.();
  checkUnknownBlocks(builder.pieces, notes);
  const { sessions, period, copies } = builder.finish();
  const { sideCalls, toolsets } = builder;
  notes.add("copy", "", copies);
  notes.add("sideCall", "", sideCalls.length);
  const warnings = notes.listWarnings();
  if (sessions.length === 0) throw new InputError(sentences("The traces hold no model call.", ...warnings, KNOWN_LOGS));
  return { sessions, sideCalls, facts: toolsets.facts, period, inputs, unread: notes.listUnread(), warnings };
}
