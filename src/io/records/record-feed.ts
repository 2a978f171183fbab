import { InputError } from "../../base/input-error.js";
import { type Message, MessageSet, option, say } from "../../base/message.js";
import { isRecord } from "../../base/objects.js";
import { count, quote, sentences } from "../../base/words.js";
import type { InputFile } from "../files/input-file.js";
import { LIMITS } from "../files/limits.js";
import { placeIn, RecordError, RecordLayoutError, SHARD_PLACES, type Whereabouts } from "../files/place.js";
import { type DocumentLayout, type Format, type RecordSink, showFault } from "../formats/format.js";
import { FORMATS, type FormatEntry, loadFormat } from "../formats/formats.js";
import { isEarlierPage, Pages } from "../formats/pages.js";
import type { Harness, HarnessReader, LogListener } from "./harness.js";
import type { MappedSource } from "./records.js";
import type { Reshaper } from "./reshaper.js";
import { readPartition, ShardColumns } from "./shards.js";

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
  readonly nameRecord?: Whereabouts["nameRecord"];
}

export function listFormats(harnesses: readonly Harness[] = []): FormatEntry[] {
  return [...harnesses.flatMap(({ format }) => format ?? []), ...FORMATS];
}

/** Carries records from a source to a sink, and puts the place on whatever the sink objects to. */
export class RecordFeed {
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
    const format = await loadFormat(file, listFormats(harnesses), wanted);
    const isSplit = reshaper?.splitter !== undefined;
    if (isSplit && !FORMATS.some(({ name }) => name === (wanted ?? format.name))) {
      throw new InputError(
        say`${file.name} is read as ${wanted ?? format.name}, whose rows are known, so ${option("rows")} cannot apply to it. Use ${option("derive")}.`,
      );
    }
    const isPlain = isSplit || source.map !== undefined;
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

/** `wanted` is the user's `format`. To name a plain one is to say that the file is no harness's log. */
export function findHarness(
  harnesses: readonly Harness[],
  wanted: string | undefined,
  first: unknown,
): Harness | undefined {
  if (FORMATS.some(({ name }) => name === wanted)) return undefined;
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
