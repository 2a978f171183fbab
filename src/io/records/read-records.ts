import { InputError } from "../../base/input-error.js";
import { type Message, say } from "../../base/message.js";
import type { InputInfo } from "../../base/result.js";
import { quote, suggest } from "../../base/words.js";
import { InputFile } from "../files/input-file.js";
import { type Location, locate } from "../files/locate.js";
import type { Whereabouts } from "../files/place.js";
import type { FilePlan } from "./file-plan.js";
import { listFormats, RecordFeed, type RowSink } from "./record-feed.js";
import { type Source, unpack } from "./records.js";
import type { IdleStep } from "./reshape-options.js";
import { fingerprintOfAll, warnOfSkipped } from "./shards.js";

export interface RecordsRead {
  /** With no fields or instruments yet: those are for the sink to find. */
  readonly input: InputInfo;
  readonly where: Whereabouts;
  readonly warnings: readonly Message[];
  /** The plan's shared steps that had nothing to do here. Another file must have a use for each. */
  readonly idleSteps: readonly IdleStep[];
}

/** Feeds every record of a source to a sink. `known` is the source's location, where that was looked up already. */
export async function readRecords(
  source: Source,
  role: InputInfo["role"],
  plan: FilePlan,
  sink: RowSink,
  known?: Location,
): Promise<RecordsRead> {
  const unpacked = unpack(source, role);
  const { from, name } = unpacked;
  const { format: wanted, steps = [] } = plan;
  const formats = [...listFormats(sink.harnesses), ...((sink.logs && sink.harnesses) ?? [])].map(
    (format) => format.name,
  );
  if (wanted !== undefined && !formats.includes(wanted))
    throw new InputError(`The format ${quote(wanted)} is unknown. ${suggest(wanted, formats)}`);
  // The expressions' library loads only where there is an expression.
  const reshaper = steps.length > 0 ? new (await import("./reshaper.js")).Reshaper(steps, sink.wants) : undefined;
  const feed = new RecordFeed(unpacked, sink, reshaper);
  let sha256: string | null = null;
  let location: Location | undefined;
  if (typeof from === "string") {
    location = known ?? (await locate(from));
    if (location.isFolder) feed.where.shards = location.files.map((file) => file.name);
    for (const warning of warnOfSkipped(name, location)) feed.warnings.add(warning);
    const hashes: string[] = [];
    for (const [shard, located] of location.files.entries()) {
      const file = await InputFile.open(located, plan.encoding, plan.encodingSide);
      if (location.isFolder && !sink.mixesKinds) feed.columns.begin(file.name);
      await feed.readFile(file, shard, wanted);
      hashes.push(await file.fingerprint());
    }
    const isRead = (column: string): boolean => sink.wants(column) || reshaper?.mentions(column) === true;
    for (const warning of feed.columns.warnings(isRead)) feed.warnings.add(warning);
    sha256 = fingerprintOfAll(hashes, location);
  } else if (Symbol.iterator in from && !(Symbol.asyncIterator in from)) {
    let place = 0;
    // Awaiting each row takes longer than reading it.
    for (const record of from) feed.take(record instanceof Promise ? await record : record, ++place);
  } else {
    let place = 0;
    for await (const record of from) feed.take(record, ++place);
  }
  const { where, rows, warnings, pages } = feed;
  if (pages.gap) {
    const message = `${name} ${pages.gap} Save every page in one folder, an empty last one too, and name the folder. If these are all the rows that you want, save their list alone.`;
    // Any log is only some of an agent's calls, whereas a run is judged as a whole.
    if (!sink.isAgentLog) throw new InputError(message);
    warnings.add(message);
  }
  if (feed.pageFault) throw feed.pageFault;
  const reason = rows === 0 ? reshaper?.explainNoRows(name) : undefined;
  if (reason && reshaper?.splitter) {
    const { step, hasFoundNothing } = reshaper.splitter;
    if (step.side !== undefined || !hasFoundNothing || !(location || Array.isArray(from))) throw new InputError(reason);
    // As with a field's path, a shared expression leaves alone a file that lacks what it reads.
    const unsplit = { ...plan, steps: steps.filter((other) => other !== step) };
    const read = await readRecords(source, role, unsplit, sink, location).catch((error: unknown) => {
      throw error instanceof InputError ? new InputError(say`${reason} Read without it: ${error.detail}`) : error;
    });
    return { ...read, idleSteps: [{ step, reason }, ...read.idleSteps] };
  }
  if (rows === 0)
    throw new InputError(`${name} is empty: it has no rows. Check that the run finished and wrote its log.`);
  const format = [...feed.formats].join(", ") || "memory";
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
