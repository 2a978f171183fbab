import { toFlags } from "../../base/flags.js";
import { InputError } from "../../base/input-error.js";
import { option, say } from "../../base/message.js";
import { listOf } from "../../base/objects.js";
import { type Label, readScale, type Scale, type ScaleOptions } from "../../base/scale.js";
import { count, list, present, quote, suggest } from "../../base/words.js";
import { unguard } from "../../io/files/formula-guard.js";
import { LIMITS } from "../../io/files/limits.js";
import { placeIn, RecordError } from "../../io/files/place.js";
import { FieldFinder, listColumns } from "../../io/records/field-finder.js";
import type { FileOptions } from "../../io/records/file-options.js";
import { planFile } from "../../io/records/file-plan.js";
import { looseName } from "../../io/records/paths.js";
import { readRecords } from "../../io/records/read-records.js";
import type { Source } from "../../io/records/records.js";
import {
  exactText,
  isMissing,
  readAmount,
  readCount,
  readName,
  readShare,
  unwrapped,
  yesOrNo,
} from "../../io/records/values.js";
import { hideFolders } from "../../report/method.js";
import { buildVocabulary } from "../../responses/vocabulary.js";
import { VerdictReader } from "../read/labels.js";
import { readingFlags } from "../read/options.js";
import { packRatings } from "../read/ratings.js";
import { PICODOLLARS } from "../read/row.js";
import { readStage } from "../read/row-builder.js";
import type { Pairing } from "./pairing.js";
import { isQueryOutput, pairCounts } from "./read-counts.js";
import { type Cell, FUNNEL, isJoined, listCategories } from "./tally.js";
import { TallyBuilder } from "./tally-builder.js";
import { COST_COLUMNS, KEY_COLUMNS, TALLY_VERSION } from "./tally-table.js";

const COLUMNS = [
  ...Object.keys(KEY_COLUMNS),
  ...Object.keys(COST_COLUMNS),
  "largest_cluster",
  "drawn_for_label",
  "ratings",
  "scale",
  "labels",
  "tolerance",
  "format_version",
];

function requireConsistent({ step, final, first, audit, reference, decidedBy }: Cell): void {
  const isGraded = final !== null && reference !== null;
  const faults: [boolean, string][] = [
    [(step === "comparable" || step === "answerChanged") && !isGraded, "needs both a verdict and a reference_verdict"],
    [step === "ungraded" && isGraded, "cannot have both a verdict and a reference_verdict"],
    [step === "onlyReference" && final !== null, "cannot have a verdict"],
    [(step === "onlyCandidate" || step === "unpaired") && reference !== null, "cannot have a reference_verdict"],
    [
      decidedBy !== "reference" && final !== null && first !== final && audit !== final,
      "has a verdict other than its first_verdict, though the trusted judge did not decide it",
    ],
  ];
  const fault = faults.find(([holds]) => holds);
  if (fault) throw new RecordError(`a row at the step ${step} ${fault[1]}.`);
}

type Line = (column: string) => unknown;

/** The options' own verdicts come first. So a tally that an engine counted needs no such columns, and any can be read anew. */
function readLineScale(value: Line, given: ScaleOptions): Scale {
  const [scale, labels] = ["scale", "labels"].map((column) =>
    isMissing(value(column)) ? undefined : (unwrapped(value(column)) as string[]),
  );
  const tolerance = given.tolerance ?? readCount(value("tolerance"), "tolerance") ?? 0;
  return readScale(given.scale || given.labels ? given : { scale, labels, tolerance });
}

function readCell(value: Line, scale: Scale, labels: VerdictReader): Cell {
  const version = value("format_version");
  const asWritten = (name: unknown): unknown => (version === undefined ? name : unguard(name));
  const step = FUNNEL.find((name) => looseName(name) === looseName(String(value("step"))));
  if (!step) throw new RecordError(`step is ${quote(value("step"))}. ${suggest(String(value("step")), FUNNEL)}`);
  function verdict(column: string, given: unknown = value(column)): Label | null {
    const read = labels.read(asWritten(given), 0);
    if (read === null && !isMissing(given))
      throw new RecordError(
        say`${column} is ${quote(given)}; expected ${list(scale.labels.toReversed(), 12).replace(" and ", ", ")} or nothing. For other verdicts, add ${option("scale")} or ${option("labels")}.`,
      );
    return read;
  }
  const bill = (column: string): number | null => {
    const dollars = readAmount(value(column), column);
    return dollars && Math.round(dollars * PICODOLLARS);
  };
  const [decidedBy, final] = [readStage(value("decided_by")), verdict("verdict")];
  const rows = readCount(value("row_count"), "row_count");
  if (rows === null) throw new RecordError("row_count is empty.");
  return {
    scale,
    category: readName(asWritten(value("category")), "category"),
    system: null,
    probability: readShare(value("probability"), "probability"),
    step,
    decidedBy,
    first: verdict("first_verdict") ?? (decidedBy === "reference" ? null : final),
    final,
    reference: verdict("reference_verdict"),
    repeat: verdict("repeat_verdict"),
    audit: verdict("audit_verdict"),
    auditRate: readShare(value("audit_rate"), "audit_rate"),
    truth: verdict("truth"),
    ratings: packRatings(present(listOf(unwrapped(value("ratings"))).map((own) => verdict("ratings", own))), scale),
    drawnForLabel: yesOrNo(value("drawn_for_label"), "drawn_for_label") === true,
    independent: yesOrNo(value("independent"), "independent") !== false,
    largestCluster: readCount(value("largest_cluster"), "largest_cluster"),
    rows,
    clusters: null,
    firstBill: bill("first_cost"),
    referenceBill: decidedBy === "reference" ? bill("reference_cost") : bill("reference_cost") || null,
    combinedBill: bill("combined_cost"),
    baselineBill: bill("baseline_cost"),
  };
}

/** Reads a table of counts, in any format, in place of two runs. Lines that are alike add up. */
export async function readTally(source: Source, options: FileOptions & ScaleOptions): Promise<Pairing> {
  const finder = new FieldFinder(COLUMNS.map((name) => ({ name, byName: true })));
  const builder = new TallyBuilder();
  let first: { columns: string; scale: Scale; labels: VerdictReader } | undefined;
  const counted: { record: Record<string, unknown>; place: number }[] = [];
  const { input, where, warnings } = await readRecords(source, "tally", planFile(options), {
    layouts: [{ recognises: (result) => "formatVersion" in result && "analysis" in result, rowsPaths: [["cells"]] }],
    wants: (column) => finder.wants(column),
    readsEveryColumn: true,
    take(record, place) {
      if (isQueryOutput(record)) return void counted.push({ record, place });
      const values = finder.find(record);
      const missing = ["step", "row_count"].find((column) => !finder.isFound(COLUMNS.indexOf(column)));
      if (missing)
        throw new RecordError(
          say`a tally needs a ${missing} column, as \`recut tally\` writes. ${listColumns(finder.columns)}`,
        );
      const value: Line = (column) => values[COLUMNS.indexOf(column)];
      if (Number(value("format_version")) > TALLY_VERSION)
        throw new RecordError(
          `the tally has format ${value("format_version")}, from a newer recut. Upgrade to read it.`,
        );
      const columns = ["scale", "labels", "tolerance"].map((column) => exactText(value(column))).join();
      const scale = first?.scale ?? readLineScale(value, options);
      first ??= { columns, scale, labels: new VerdictReader("verdict", buildVocabulary({}, scale)) };
      if (columns !== first.columns)
        throw new RecordError(
          "this line has another scale or tolerance than the first, so the two cannot be added up.",
        );
      const cell = readCell(value, scale, first.labels);
      requireConsistent(cell);
      builder.add(cell);
    },
  });
  const commandLine =
    typeof source === "string"
      ? [...toFlags({ tally: hideFolders([source]) }), ...readingFlags(options)].join(" ")
      : null;
  if (counted.length > 0) {
    if (first) throw new InputError(`${input.name} mixes a query's output with a stored tally. Give one of the two.`);
    const lines = counted.map(({ record, place }) => ({ ...record, id: record.total_id || placeIn(where, place) }));
    const pairing = await pairCounts(lines, input, options);
    return { ...pairing, commandLine, warnings: [...warnings, ...pairing.warnings] };
  }
  const [tally, { name }] = [builder.finish(), input];
  const isAlone = tally.some(({ step }) => step === "unpaired");
  if (isAlone ? tally.some(({ step }) => step !== "unpaired") : !tally.some(isJoined)) {
    throw new InputError(
      `${name} ${isAlone ? "mixes a log alone (the step unpaired) with paired runs" : "counts no row that is in both runs"}.`,
    );
  }
  if (listCategories(tally).length > LIMITS.categories)
    throw new InputError(`${name} has more than the limit of ${count(LIMITS.categories)} categories.`);
  const unread = [...finder.columns].filter((column) => !finder.wants(column));
  const onUnread = `${name} has columns that are no part of a tally, and are added up over: ${list(unread, 6, quote)}.`;
  return {
    source: "tally",
    tally,
    superseded: null,
    mismatchedLabels: null,
    ungradedReasons: [],
    disagreements: [],
    inputs: [{ ...input, fields: finder.found }],
    warnings: present([...warnings, unread.length > 0 && onUnread]),
    commandLine,
  };
}
