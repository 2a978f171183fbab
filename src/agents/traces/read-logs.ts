import { basename } from "node:path";
import { InputError } from "../../base/input-error.js";
import { recordOf } from "../../base/objects.js";
import { option } from "../../base/remedy.js";
import type { InputInfo } from "../../base/result.js";
import { count, list, plural, present, sentences } from "../../base/words.js";
import { HARNESSES } from "../../harnesses/harnesses.js";
import { type Location, locate } from "../../io/files/locate.js";
import { placeIn, RecordError, SHARD_PLACES } from "../../io/files/place.js";
import { type FileOptions, readRecords, type Source, unpack } from "../../io/records/records.js";
import { sum } from "../../stats/counts.js";
import { readUsage } from "../pricing/read-usage.js";
import { inputTokensOf } from "../pricing/usage.js";
import type { Session, Turn } from "./conversation.js";
import type { Dialect, DialectReader, Exchange } from "./dialects/dialect.js";
import { DIALECTS, findDialect } from "./dialects/dialects.js";
import { splitIntoCalls } from "./dialects/split-calls.js";
import { describeShape } from "./messages/message.js";
import type { SessionBuilder } from "./session-builder.js";

const KNOWN_LOGS = `recut reads the logs of ${DIALECTS.map(({ name }) => name).join("; ")}.`;
const RECORD_KEYS = DIALECTS.flatMap(({ keys = [] }) => keys);
const NO_USAGE = { usage: null, oneHourWrites: 0 };
/** Past this share of unknown blocks, the log is in a dialect of its own. */
const MOST_UNKNOWN = 0.25;

/** Gives a fault one warning, with its count and its first example. */
class Faults {
  private readonly faults = new Map<(calls: string, example: string) => string, { calls: number; example: string }>();

  add(word: (calls: string, example: string) => string, example: string = ""): void {
    const fault = this.faults.get(word) ?? { calls: 0, example };
    this.faults.set(word, { ...fault, calls: fault.calls + 1 });
  }

  list(): string[] {
    return [...this.faults].map(([word, { calls, example }]) => word(plural(calls, "call"), example));
  }
}

const FAULTS = {
  failed: (calls: string): string => `Left out: ${calls} that ended in an error.`,
  cached: (calls: string): string => `Left out: ${calls} that a local cache answered, and no model.`,
  unreadResponse: (calls: string, shape: string): string =>
    `The response to ${calls} has a shape that is not known, such as ${shape}. Its tool calls and usage may be missing.`,
  automatic: (calls: string): string =>
    `In ${calls}, the SDK ran tools and asked the model again by itself. It logs only the last usage, so the reported tokens and cost are too low.`,
  unreadUsage: (calls: string, reason: string): string => `The reported usage of ${calls} is left out: ${reason}`,
  mismatch: (calls: string, example: string): string =>
    `The usage of ${calls} does not match its own total, so the reported tokens and cost may be wrong. In the first, ${example}.`,
  overlap: (calls: string): string =>
    `The usage of ${calls} has the same tokens as both read from the cache and written to it. They count once, as read.`,
};

/** The split rests on the text, so a usage object that cannot be read costs only the comparison with it. */
function readBilled(
  { usage: given, form }: Exchange,
  faults: Faults,
  warnings: Set<string>,
): Pick<Turn, "usage" | "oneHourWrites"> {
  if (Object.keys(given ?? {}).length === 0) return NO_USAGE;
  if (form === "transcript") {
    warnings.add("A whole conversation's usage may be that of one call or of all, so it is not used.");
    return NO_USAGE;
  }
  try {
    const { usage, oneHourWrites, overlap, mismatch, assumptions } = readUsage(given);
    for (const assumption of assumptions) warnings.add(assumption);
    if (overlap) faults.add(FAULTS.overlap);
    if (mismatch) faults.add(FAULTS.mismatch, mismatch);
    // Tracing tools write zeros where they were told nothing.
    return inputTokensOf(usage) + usage.output > 0 ? { usage, oneHourWrites } : NO_USAGE;
  } catch (error) {
    if (!(error instanceof RecordError)) throw error;
    faults.add(FAULTS.unreadUsage, error.message);
    return NO_USAGE;
  }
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
  const files = location?.isFolder ? location.files : [];
  return files.reduce((text, { name }) => text.replaceAll(name, () => basename(name)), warning);
}

/** Hands each record to the reader of the dialect that claims it. */
async function readSource(
  source: Source,
  readers: ReadonlyMap<Dialect, DialectReader>,
  options: FileOptions,
  warnings: Set<string>,
): Promise<InputInfo> {
  const { map = (row) => row, ...from } = unpack(source, "traces");
  const unclaimed = { records: 0, firstPlace: 0, firstShape: "", isCatalogue: false };
  let file = 0;
  function endFile(): void {
    for (const reader of readers.values()) reader.endFile?.();
  }
  function take(record: Record<string, unknown>, place: number): void {
    if (Math.floor(place / SHARD_PLACES) !== file) endFile();
    file = Math.floor(place / SHARD_PLACES);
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
    options,
    { harnesses: HARNESSES, mixesKinds: true, isAgentLog: true, wants: (key) => RECORD_KEYS.includes(key), take },
    location,
  );
  endFile();
  const { name, rows } = read.input;
  if (unclaimed.records === rows) {
    throw new InputError(
      unclaimed.isCatalogue
        ? `${name} is a list of tools, and holds no conversation. Give it as ${option("tools")}, beside a log.`
        : `${name} is in no trace format that is known: its first record is ${unclaimed.firstShape}. ${KNOWN_LOGS}`,
    );
  }
  const onUnclaimed =
    unclaimed.records > 0 &&
    `Passed over: ${plural(unclaimed.records, "record")} of ${count(rows)} in no known format. The first is ${unclaimed.firstShape}, in ${placeIn(read.where, unclaimed.firstPlace)}.`;
  for (const warning of present([onUnclaimed, ...read.warnings])) warnings.add(withoutLogFolders(warning, location));
  return read.input;
}

function checkUnknownBlocks({ total, unknown }: SessionBuilder["pieces"], warnings: Set<string>): void {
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
  warnings.add(`${finding} Their tokens, and any tool calls among them, are not counted.`);
}

/** Reads logs of any dialects, together, into sessions. */
export async function readLogs(
  sources: readonly Source[],
  builder: SessionBuilder,
  options: FileOptions,
): Promise<{ sessions: Session[]; inputs: InputInfo[]; warnings: string[] }> {
  const [faults, warnings] = [new Faults(), new Set<string>()];
  function addCall(exchange: Exchange): void {
    const billed = readBilled(exchange, faults, warnings);
    // A call that failed after the model read it is still billed.
    if (exchange.notRun === "cached" || (exchange.notRun && !billed.usage?.output)) faults.add(FAULTS[exchange.notRun]);
    else builder.add(exchange, billed);
    if (exchange.unreadResponse && !exchange.notRun)
      faults.add(FAULTS.unreadResponse, describeShape(exchange.unreadResponse));
  }
  function add(exchange: Exchange): void {
    for (const call of splitIntoCalls(exchange)) addCall(call);
    if (exchange.automaticCalls) faults.add(FAULTS.automatic);
  }
  const readers = new Map(DIALECTS.map((dialect) => [dialect, dialect.open(add)]));
  const inputs: InputInfo[] = [];
  for (const source of sources) inputs.push(await readSource(source, readers, options, warnings));
  for (const reader of readers.values()) reader.finish?.();
  checkUnknownBlocks(builder.pieces, warnings);
  const sessions = builder.finish();
  if (sessions.length === 0)
    throw new InputError(sentences("The traces hold no model call.", ...faults.list(), ...warnings, KNOWN_LOGS));
  return { sessions, inputs, warnings: [...warnings, ...faults.list()] };
}
