import { createHash } from "node:crypto";
import { dirname, relative } from "node:path";
import { unescape as unescapePercents } from "node:querystring";
import { InputError } from "../../base/input-error.js";
import type { Message } from "../../base/message.js";
import { MessageSet, option, say } from "../../base/message.js";
import { isRecord } from "../../base/objects.js";
import type { InputInfo } from "../../base/result.js";
import { byText, count, list, quote, sentences, suggest } from "../../base/words.js";
import type { Step } from "../expressions/step.js";
import { InputFile } from "../files/input-file.js";
import { LIMITS } from "../files/limits.js";
import { type Location, locate } from "../files/locate.js";
import { placeIn, RecordError, RecordLayoutError, SHARD_PLACES, type Whereabouts } from "../files/place.js";
import { type DocumentLayout, type Format, type RecordSink, showFault } from "../formats/format.js";
import { FORMATS, type FormatEntry, loadFormat } from "../formats/formats.js";
import { isEarlierPage, Pages } from "../formats/pages.js";
import type { FileOptions } from "./file-options.js";
import type { Harness, HarnessReader, LogListener } from "./harness.js";
import type { IdleStep } from "./reshape-options.js";
import type { Reshaper } from "./reshaper.js";
import { ShardColumns } from "./shard-columns.js";
import { pickForSide, requireSides } from "./sides.js";

/** Objects from memory. An Arquero table is such an iterable. */
export type Rows = Iterable<object> | AsyncIterable<object>;

export interface MappedSource {
  readonly from: string | Rows;
  /** What reports call rows from memory. */
  readonly name?: string;
  /** Turns a row of your own shape into one with recut's fields. */
  // biome-ignore lint/suspicious/noExplicitAny: the row's shape is the caller's, and notebook cells do not declare it
  readonly map?: (row: any) => object;
}

/** The path of a file or a folder of shards, rows from memory, or either with a function that maps each row. */
export type Source = string | Rows | MappedSource;

/** A file's options once its side is known. */
export interface SidedOptions extends FileOptions {
  /** The names that the file answers to among a command's several, the most exact first. */
  readonly sides?: readonly string[] | undefined;
}

export interface RecordsRead {
  /** With no fields or instruments yet: those are for the sink to find. */
  readonly input: InputInfo;
  readonly where: Whereabouts;
  readonly warnings: readonly Message[];
  /** The sink's shared steps that had nothing to do here. Another file must have a use for each. */
  readonly idleSteps: readonly IdleStep[];
}

export interface RowSink extends Pick<RecordSink, "wants" | "isAgentLog"> {
  take(record: Record<string, unknown>, place: number, json?: string): void;
  /** Where this is set, it is told of a line of JSONL that is not JSON, and the file is not refused for it. */
  takeBrokenLine?(place: number, placeInWords: string): void;
  /** The harnesses whose files are known. Their records come as they are, unless there is a `logs`. */
  readonly harnesses?: readonly Harness[];
  /** Has each harness turn its records into rows. */
  readonly logs?: LogListener;
  /** JSON documents of the sink's own kind. */
  readonly layouts?: readonly DocumentLayout[];
  /** Whether a columnar file's other columns are read as well as the wanted ones. */
  readonly readsEveryColumn?: boolean;
  /** Set where a folder's files may be of different kinds, so that one need not have another's columns. */
  readonly mixesKinds?: boolean;
  /** How the records are reshaped before the sink takes them. */
  readonly steps?: readonly Step[];
  readonly nameRecord?: Whereabouts["nameRecord"];
}

function listFormats({ harnesses = [] }: RowSink): FormatEntry[] {
  return [...harnesses.flatMap(({ format }) => format ?? []), ...FORMATS];
}

export function unpack(source: Source, role: string): MappedSource & { readonly name: string } {
  const isRows = (value: unknown): value is Rows =>
    typeof value === "object" && value !== null && (Symbol.iterator in value || Symbol.asyncIterator in value);
  const mapped = typeof source === "string" || isRows(source) ? { from: source } : source;
  if (typeof mapped?.from !== "string" && !isRows(mapped?.from)) {
    throw new InputError(`The ${role} is ${quote(source)}; expected a path, a list of rows, or { from, map }.`);
  }
  return { ...mapped, name: typeof mapped.from === "string" ? mapped.from : (mapped.name ?? `the ${role} rows`) };
}

/** A folder's fingerprint is that of its files' fingerprints, in order. */
function fingerprintOfAll(hashes: readonly string[], { isFolder }: Location): string {
  return isFolder
    ? createHash("sha256").update(hashes.toSorted(byText).join("\n")).digest("hex")
    : (hashes[0] as string);
}

export async function fingerprintPath(path: string): Promise<string> {
  const location = await locate(path);
  const hashes: string[] = [];
  for (const file of location.files) hashes.push(await (await InputFile.open(file)).fingerprint());
  return fingerprintOfAll(hashes, location);
}

export function warnOfSkipped(name: string, { skipped }: Location): string[] {
  return skipped.length > 0 ? [`Not read in ${name}: ${list(skipped.map(quote), 4)}.`] : [];
}

const NO_PARTITION = "__HIVE_DEFAULT_PARTITION__";

/** Spark and its kin keep a column's value in a folder's name: `category=recall/part-0.parquet`. */
export function readPartition(folder: string, file: string): Record<string, string | null> | undefined {
  const pairs = [...relative(folder, dirname(file)).matchAll(/([^\\/=]+)=([^\\/]*)/g)];
  return pairs.length > 0
    ? Object.fromEntries(
        pairs.map(([, key, value]) => [key, value === NO_PARTITION ? null : unescapePercents(value ?? "")]),
      )
    : undefined;
}

/** Carries records from a source to a sink, and puts the place on whatever the sink objects to. */
class Conveyor {
  readonly where: { -readonly [Key in keyof Whereabouts]: Whereabouts[Key] };
  readonly warnings = new MessageSet();
  readonly formats = new Set<string>();
  readonly columns = new ShardColumns();
  readonly pages = new Pages();
  rows = 0;
  /** That a page is no row. It waits, since no option helps where pages are missing. */
  pageFault: Error | undefined;

  constructor(
    private readonly source: MappedSource & { readonly name: string },
    private readonly sink: RowSink,
    private readonly reshaper: Reshaper | undefined,
  ) {
    this.where = { name: source.name, unit: "row", shards: [], nameRecord: sink.nameRecord };
  }

  take(record: unknown, place: number, json?: string, shared?: object): void {
    if (this.reshaper?.splitter || this.pageFault) this.pages.add(record);
    if (this.pageFault) return;
    if (this.reshaper)
      for (const [row, at] of this.reshaper.listRows({ record, json, shared, place }, this.where))
        this.takeRow(row, at);
    else this.takeRow(record, place, json);
  }

  private takeRow(original: unknown, place: number, json?: string): void {
    const { map } = this.source;
    try {
      const row = map ? mapped(map, original) : original;
      if (!isRecord(row))
        throw new RecordError(
          `the row is ${showFault(row, "a bare value", this.sink)}; expected an object with named fields.`,
        );
      const record = this.reshaper ? this.reshaper.derive(row) : row;
      this.rows += 1;
      this.columns.add(record);
      if (this.rows > LIMITS.rows)
        throw new RecordError(
          say`that is past the limit of ${count(LIMITS.rows)} rows. For grading runs, count them in your own engine and give the counts as ${option("tally")}.`,
        );
      this.sink.take(record, place, map ? undefined : json);
    } catch (error) {
      if (!(error instanceof RecordError)) throw error;
      if (error instanceof RecordLayoutError && !this.reshaper && isEarlierPage(original)) {
        this.pages.add(original);
        this.pageFault = error.at(placeIn(this.where, place));
        return;
      }
      const doubts = this.reshaper?.listDoubts() ?? [];
      if (doubts.length === 0) throw error.at(placeIn(this.where, place));
      throw new InputError(sentences(say`${placeIn(this.where, place)}: ${error.detail}`, ...doubts));
    }
  }

  async readFile(file: InputFile, shard: number, wanted: string | undefined): Promise<void> {
    const { sink, source, reshaper } = this;
    const { harnesses = [], logs } = sink;
    const format = await loadFormat(file, listFormats(sink), wanted);
    const isSplit = reshaper?.splitter !== undefined;
    if (isSplit && !FORMATS.some(({ name }) => name === (wanted ?? format.name))) {
      throw new InputError(
        say`${file.name} is read as ${wanted ?? format.name}, whose rows are known, so ${option("rows")} cannot apply to it. Use ${option("derive")}.`,
      );
    }
    const isPlain = isSplit || source.map !== undefined || FORMATS.some(({ name }) => name === wanted);
    const partition = this.where.shards.length > 0 ? readPartition(source.name, file.name) : undefined;
    const emit = (record: unknown, placeInFile: number, json?: string): void => {
      const place = shard * SHARD_PLACES + placeInFile;
      if (reshaper) this.take(record, place, json, listShared(record, format, partition));
      else if (partition) this.take({ ...partition, ...(record as object) }, place);
      else this.take(record, place, json);
    };
    const readsAll =
      format.name === "parquet" &&
      (source.map !== undefined || reshaper?.readsAll === true || sink.readsEveryColumn === true);
    // In a JSON document, a wanted key would mark the document itself as the only row.
    const isMentioned = (column: string): boolean => format.name !== "json" && reshaper?.mentions(column) === true;
    const warn = (message: Message): void => void this.warnings.add(message);
    let reader: HarnessReader | null | undefined;
    const start = (first: unknown): HarnessReader | null => {
      const harness = logs && !isPlain ? findHarness(harnesses, wanted, first) : undefined;
      if (harness && harness.name === wanted) requireOwnRecord(harness, first, file, format);
      this.formats.add(harness?.name ?? format.name);
      logs?.expectRuns(harness?.runKeys ?? format.runKeys ?? []);
      return (logs && harness?.reader({ ...logs, name: file.name, emit, warn })) ?? null;
    };
    const takeBrokenLine = (line: number): void =>
      sink.takeBrokenLine?.(shard * SHARD_PLACES + line, `${file.name}, line ${line}`);
    this.where.unit = format.unit;
    if (file.head.trim() === "" && file.size < 2 ** 16) return;
    await format.read(file, {
      wants: (column) => readsAll || sink.wants(column) || isMentioned(column),
      takesDocuments: isSplit,
      isAgentLog: sink.isAgentLog,
      takeBrokenLine: sink.takeBrokenLine && takeBrokenLine,
      warn,
      notePage: (document) => this.pages.add(document),
      layouts: [...(sink.layouts ?? []), ...harnesses.flatMap((harness) => harness.layouts ?? [])],
      refuseExport(table) {
        for (const harness of harnesses) harness.refuseExport?.(table);
      },
      take(record, place, json) {
        if (reader === undefined) reader = start(record);
        if (reader && isRecord(record)) reader.take(record, place);
        else emit(record, place, json);
      },
    });
    reader?.finish();
  }
}

/** The columns that say where a record lies: its folders' and its sheet's. */
function listShared(record: unknown, { runKeys }: Format, partition: object | undefined): object | undefined {
  if (!runKeys || !isRecord(record)) return partition;
  return { ...partition, ...Object.fromEntries(runKeys.map((key) => [key, record[key]])) };
}

/** The expressions' library loads only where there is an expression. */
async function loadReshaper({ steps = [], wants }: RowSink): Promise<Reshaper | undefined> {
  return steps.length > 0 ? new (await import("./reshaper.js")).Reshaper(steps, wants) : undefined;
}

function findHarness(harnesses: readonly Harness[], wanted: string | undefined, first: unknown): Harness | undefined {
  const named = harnesses.find(({ name }) => name === wanted);
  return named ?? harnesses.find(({ recognises }) => isRecord(first) && recognises(first));
}

/** Formats whose cells cannot hold a harness's nested records. */
const FLAT_FORMATS = ["csv", "tsv", "xlsx"];

/** A harness's reader would make empty rows of any other file, and the fault would seem to lie in those. */
function requireOwnRecord({ name, ownKeys }: Harness, first: unknown, file: InputFile, format: Format): void {
  if (!FLAT_FORMATS.includes(format.name) && isRecord(first) && ownKeys.some((key) => key in first)) return;
  throw new InputError(
    say`${option("format")} says that ${file.name} is a log of ${name}, but it is plain ${format.name}. Leave that out: it holds for every file, and a log is recognised without it.`,
  );
}

function mapped(map: (row: unknown) => object, record: unknown): unknown {
  try {
    return map(record);
  } catch (error) {
    throw new RecordError(`the map function threw: ${error instanceof Error ? error.message : quote(error)}`);
  }
}

/** Feeds every record of a source to a sink. `known` is the source's location, where that was looked up already. */
export async function readRecords(
  source: Source,
  role: InputInfo["role"],
  options: SidedOptions,
  sink: RowSink,
  known?: Location,
): Promise<RecordsRead> {
  const unpacked = unpack(source, role);
  const { from, name } = unpacked;
  const formats = [...listFormats(sink), ...((sink.logs && sink.harnesses) ?? [])].map((format) => format.name);
  if (options.format !== undefined && !formats.includes(options.format)) {
    throw new InputError(`The format ${quote(options.format)} is unknown. ${suggest(options.format, formats)}`);
  }
  const { sides = [], encoding } = options;
  if (sides.length === 0) requireSides(encoding, [], "encoding");
  const reshaper = await loadReshaper(sink);
  const conveyor = new Conveyor(unpacked, sink, reshaper);
  let sha256: string | null = null;
  let location: Location | undefined;
  if (typeof from === "string") {
    location = known ?? (await locate(from));
    if (location.isFolder) conveyor.where.shards = location.files.map((file) => file.name);
    for (const warning of warnOfSkipped(name, location)) conveyor.warnings.add(warning);
    const hashes: string[] = [];
    for (const [shard, located] of location.files.entries()) {
      const file = await InputFile.open(located, pickForSide(encoding, sides), sides[0]);
      if (location.isFolder && !sink.mixesKinds) conveyor.columns.begin(file.name);
      await conveyor.readFile(file, shard, options.format);
      hashes.push(await file.fingerprint());
    }
    for (const warning of conveyor.columns.warnings(
      (column) => sink.wants(column) || reshaper?.mentions(column) === true,
    ))
      conveyor.warnings.add(warning);
    sha256 = fingerprintOfAll(hashes, location);
  } else if (Symbol.iterator in from && !(Symbol.asyncIterator in from)) {
    let place = 0;
    // Awaiting each row takes longer than reading it.
    for (const record of from) conveyor.take(record instanceof Promise ? await record : record, ++place);
  } else {
    let place = 0;
    for await (const record of from) conveyor.take(record, ++place);
  }
  const { where, rows, warnings, pages } = conveyor;
  if (pages.gap) {
    const message = `${name} ${pages.gap} Save every page in one folder, an empty last one too, and name the folder. If these are all the rows that you want, save their list alone.`;
    // Any log is only some of an agent's calls, whereas a run is judged as a whole.
    if (!sink.isAgentLog) throw new InputError(message);
    warnings.add(message);
  }
  if (conveyor.pageFault) throw conveyor.pageFault;
  const reason = rows === 0 ? reshaper?.explainNoRows(name) : undefined;
  if (reason && reshaper?.splitter) {
    const { step, hasFoundNothing } = reshaper.splitter;
    if (step.side !== undefined || !hasFoundNothing || !(location || Array.isArray(from))) throw new InputError(reason);
    // As with a field's path, a shared expression leaves alone a file that lacks what it reads.
    const unsplit = { ...sink, steps: sink.steps?.filter((other) => other !== step) ?? [] };
    const read = await readRecords(source, role, options, unsplit, location).catch((error: unknown) => {
      throw error instanceof InputError ? new InputError(say`${reason} Read without it: ${error.detail}`) : error;
    });
    return { ...read, idleSteps: [{ step, reason }, ...read.idleSteps] };
  }
  if (rows === 0)
    throw new InputError(`${name} is empty: it has no rows. Check that the run finished and wrote its log.`);
  const format = [...conveyor.formats].join(", ") || "memory";
  const { summary, idleSteps = [], warnings: doubts = [] } = reshaper?.finish(where) ?? {};
  const input = {
    role,
    name,
    format,
    sha256,
    rows,
    fields: {},
    instruments: [],
    ...(summary && { reshaped: summary }),
  };
  return { input, where, warnings: [...warnings, ...doubts], idleSteps };
}
