import { largerSide } from "../../base/cutoff.js";
import { fieldOption, type Message, option, say } from "../../base/message.js";
import { isPassFail, type Label, type Scale } from "../../base/scale.js";
import { toNumber } from "../../base/to-number.js";
import type { Stage, Verdict } from "../../base/verdict.js";
import { present, quote } from "../../base/words.js";
import { unguard } from "../../io/files/formula-guard.js";
import { RecordError, RecordLayoutError, type Whereabouts } from "../../io/files/place.js";
import { type FieldFinder, listColumns } from "../../io/records/field-finder.js";
import { hashFromText, type TextHash } from "../../io/records/text-hash.js";
import { exactText, isError, isMissing, readAmount, readName, readShare } from "../../io/records/values.js";
import { REASONS } from "../../responses/shape.js";
import { buildVocabulary } from "../../responses/vocabulary.js";
import { type Fault, VerdictReader } from "./labels.js";
import { FIELDS, type FieldName, ITEM_FIELDS } from "./options.js";
import type { ReadingPlan } from "./plan.js";
import { findTruth, packRatings } from "./ratings.js";
import { mayBeResponse, ResponseReader } from "./response-reader.js";
import type { Row } from "./row.js";
import { fromRowKey } from "./sheet-keys.js";
import { splitRatings } from "./split-ratings.js";

/** Each field's index among a record's values. */
export const AT = Object.fromEntries(FIELDS.map((name, index) => [name, index])) as Readonly<Record<FieldName, number>>;

export interface NamedRow extends Row {
  readonly id: string;
  readonly cluster: string | null;
}

const RESPONSE_FIELDS = [AT.verdict, AT.first_verdict, AT.pass_probability, AT.probability];

const BLANK = "the verdict is empty";

/** Answers that are to be graded may come with an earlier judge's verdicts, of any kind. */
function keepUnlessGrading(value: unknown, field: number): unknown {
  return field === AT.truth || ITEM_FIELDS.includes(FIELDS[field] as FieldName) ? value : undefined;
}

function holdsVerdict(field: number): boolean {
  return field === AT.verdict || field === AT.first_verdict;
}

/** A record's values, with a recorded response's numbers in the fields that they stand for, and the rest of what it says. */
interface Unpacked {
  readonly values: readonly unknown[];
  readonly verdict?: Label | null;
  readonly firstVerdict?: Label | null;
  /** Set where the pass probability is that of a yes. */
  readonly yesMeans?: Label | undefined;
  readonly reason?: string | undefined;
}

export function readStage(value: unknown): Stage | null {
  if (value === "first" || value === "reference") return value;
  if (isMissing(value)) return null;
  const stage = String(value).trim().toLowerCase();
  if (stage === "first" || stage === "reference") return stage;
  throw new RecordError(`decided_by is ${quote(value)}; expected "first" or "reference".`);
}

function sealedHash(value: unknown): number | null {
  if (isMissing(value)) return null;
  const hash = hashFromText(String(value).trim());
  if (hash !== undefined) return hash;
  throw new RecordError(
    say`answer_hash is ${quote(value)}, which \`recut sample\` did not write. To ignore the column, add ${fieldOption("answer_hash", "")}.`,
  );
}

/** A pass probability comes first, which must not void the user's naming of another column. Rounding is no difference. */
function requireOneProbability(named: number | null, passProbability: number, side: string): void {
  if (named === null || Math.abs(named - largerSide(passProbability)) < 0.01) return;
  throw new RecordError(
    say`the probability that ${option("fields")} names is ${named}, but the row also has a pass_probability of ${passProbability}.
      Leave that out or, to ignore the latter, add ${fieldOption(`${side}.pass_probability`, "")}.`,
  );
}

/** Checks a record's values and makes a row of them. */
export class RowBuilder {
  readonly labels: Readonly<Record<"verdict" | "first" | "audit" | "truth", VerdictReader>>;
  readonly scale: Scale;
  /** The first place where a trusted run's verdict had to come from `pass_probability`. */
  derivedAt: number | undefined;
  readonly responses: ResponseReader;
  /** Whether any row has a verdict, from either stage. */
  hasVerdicts: boolean = false;
  /** Counts the rows with no verdict, by reason. */
  readonly ungraded = new Map<string, number>();
  /** A side table's ids as it spells them, where they are read otherwise. */
  readonly writtenIds = new Map<string, string>();
  private readonly namesProbability: boolean;

  constructor(
    private readonly plan: ReadingPlan,
    private readonly finder: FieldFinder,
    private readonly hash: TextHash,
  ) {
    const { rules, fields } = plan;
    this.namesProbability = Boolean(fields[AT.probability]?.path);
    this.responses = new ResponseReader(buildVocabulary(rules));
    this.scale = this.responses.vocabulary.scale;
    this.labels = {
      verdict: new VerdictReader("verdict", this.responses.vocabulary),
      first: new VerdictReader("first_verdict", this.responses.vocabulary),
      audit: new VerdictReader("audit_verdict", this.responses.vocabulary),
      truth: new VerdictReader("truth", this.responses.vocabulary),
    };
  }

  /** `repeats` is the cluster of a row that names none. */
  build(found: readonly unknown[], place: number, rows: number, repeats: string | null = null): NamedRow {
    const { labels } = this;
    const { role, side, mayBeGuarded } = this.plan;
    const given = role === "answers" ? found.map(keepUnlessGrading) : found;
    const response = this.unpackResponse(given, place);
    const values = response?.values ?? given;
    const isYesNo = response?.yesMeans !== undefined;
    const key = fromRowKey(values[AT.recut_key]);
    const writtenId = key?.id ?? (mayBeGuarded && role === "reference" ? unguard(values[AT.id]) : values[AT.id]);
    const id = readName(writtenId, "id");
    if (id === null) {
      if (this.finder.isFound(AT.id)) throw new RecordError("the id is empty. Give the row one, or delete it.");
      throw new RecordLayoutError(
        `there is no id. ${listColumns(this.finder.columns)}`,
        say`Name the one that identifies the question with ${fieldOption("id")}.`,
      );
    }
    if (role === "questions" && typeof writtenId === "string" && writtenId !== id) this.writtenIds.set(id, writtenId);
    const isUngraded = isError(values[AT.error]);
    const decidedBy = readStage(values[AT.decided_by]);
    let verdict = isUngraded ? null : (response?.verdict ?? labels.verdict.read(values[AT.verdict], place));
    let firstVerdict = isUngraded
      ? null
      : (response?.firstVerdict ?? labels.first.read(values[AT.first_verdict], place));
    let probability = readShare(values[AT.probability], "probability");

    // In a trusted run that has verdicts, a pass probability is another grader's, kept in the same table.
    const passProbability =
      role !== "candidate" && this.finder.isFound(AT.verdict) && !(isYesNo && values[AT.verdict] === undefined)
        ? null
        : readShare(values[AT.pass_probability], "pass_probability");
    if (passProbability !== null) {
      if (!isPassFail(this.scale))
        throw new RecordError(
          say`the row has the probability of a pass, which says nothing of other verdicts. To ignore it, add ${fieldOption("pass_probability", "")}.`,
        );
      if (!isYesNo || !this.keepsProbability(given)) {
        if (this.namesProbability && role === "candidate") requireOneProbability(probability, passProbability, side);
        probability = largerSide(passProbability);
      }
      const derived: Verdict = passProbability >= 0.5 === (response?.yesMeans !== "fail") ? "pass" : "fail";
      const [field, stated] =
        firstVerdict !== null || decidedBy === "reference" ? ["first_verdict", firstVerdict] : ["verdict", verdict];
      if (stated !== null && stated !== derived) {
        throw new RecordError(
          say`${field} is ${stated}, but a pass_probability of ${passProbability} means ${derived}. To ignore one of the
            two columns, add ${fieldOption(`${side}.${field}`, "")} or ${fieldOption(`${side}.pass_probability`, "")}.`,
        );
      }
      if (!isUngraded) firstVerdict = derived;
      if (!isUngraded && decidedBy !== "reference") verdict ??= derived;
      if (role !== "candidate" && !response) this.derivedAt ??= place;
    }
    const auditVerdict = decidedBy === "reference" ? null : labels.audit.read(values[AT.audit_verdict], place);
    if (decidedBy !== "reference") {
      firstVerdict ??= verdict;
      // An audit may overrule the cheap judge, as those of `grade` do.
      const isOverruled = decidedBy === "first" && verdict === auditVerdict;
      if (verdict !== null && verdict !== firstVerdict && !isOverruled && role === "candidate") {
        throw new RecordError(
          say`verdict is ${verdict} and first_verdict is ${firstVerdict}, but decided_by is not "reference".
            A two-stage log must say who decided each row: name that column with ${fieldOption("decided_by")}.`,
        );
      }
    }
    const isBlank = verdict === null && this.countUngraded(values, response, rows) === BLANK;
    const ratings = this.readRatings(values[AT.truth], place);
    this.hasVerdicts ||= verdict !== null || firstVerdict !== null;
    const cluster = readName(values[AT.cluster], "cluster") ?? repeats;
    return {
      id,
      cluster,
      place,
      rows,
      category: readName(key ? key.category : values[AT.category], "category"),
      clusterHash: cluster === null ? null : this.hash(cluster),
      system: readName(values[AT.system], "system"),
      verdict,
      isBlank,
      firstVerdict,
      probability,
      decidedBy,
      auditVerdict,
      auditRate: readShare(values[AT.audit_rate], "audit_rate"),
      truth: ratings ? findTruth(ratings) : labels.truth.read(values[AT.truth], place),
      ratings: ratings && packRatings(ratings, this.scale),
      answerHash: role === "questions" ? sealedHash(values[AT.answer_hash]) : this.hashOf(values[AT.answer]),
      trimmedHash: this.trimmedHashOf(values[AT.answer]),
      contextHash: this.hashOf(values[AT.context]),
      questionHash: this.hashOf(values[AT.question_hash]),
      cost: readAmount(values[AT.cost], "cost"),
      firstCost: readAmount(values[AT.first_cost], "first_cost"),
      referenceCost: readAmount(values[AT.reference_cost], "reference_cost"),
    };
  }

  /** What is wrong with the verdicts, once all have been seen. */
  findFault(): Fault | undefined {
    const { responses, labels } = this;
    // Among replies, a word that is no label is one more reply that cannot be read.
    const columnFault = responses.textsAt === undefined ? labels.verdict.fault : responses.checkTexts(labels.verdict);
    const puzzle = this.hasVerdicts ? undefined : responses.fault;
    return puzzle ?? columnFault ?? labels.first.fault ?? labels.audit.fault ?? labels.truth.fault;
  }

  listWarnings(where: Whereabouts): Message[] {
    return this.responses.listWarnings(where, this.ungraded, this.labels.verdict.fault?.place);
  }

  /** The labels of several raters, where a cell lists them. */
  private readRatings(cell: unknown, place: number): Label[] | null {
    const listed = splitRatings(cell);
    if (!listed) return null;
    const { truth } = this.labels;
    // A list that holds other scores shows by itself that a 1 or a 0 among them is one too.
    const areScores = listed.some((rating) => toNumber(rating) > 1 || toNumber(rating) % 1);
    return present(listed.map((rating) => (areScores && truth.readAsScore?.(rating)) || truth.read(rating, place)));
  }

  /** A column that the user names outranks a response's own probability, unless it is that response. */
  private keepsProbability(given: readonly unknown[]): boolean {
    return this.namesProbability && !mayBeResponse(given[AT.probability]);
  }

  private unpackResponse(given: readonly unknown[], place: number): Unpacked | undefined {
    if (given[AT.scoring_failed] !== undefined && isError(given[AT.scoring_failed]))
      return { values: given.with(AT.error, true), reason: "the row says scoring_failed" };
    for (const field of RESPONSE_FIELDS) {
      const value = given[field];
      if (value === undefined) continue;
      const isResponse =
        mayBeResponse(value) || (holdsVerdict(field) && this.responses.isReplyText(value) && !isError(given[AT.error]));
      const unpacked = isResponse && this.unpackField(given, field, place);
      if (unpacked) return unpacked;
    }
    return undefined;
  }

  private unpackField(given: readonly unknown[], field: number, place: number): Unpacked | undefined {
    const values = given.with(field, undefined);
    const isFinal = field !== AT.first_verdict && values[AT.verdict] === undefined;
    const column = isFinal ? this.labels.verdict : this.labels.first;
    const hasError = isError(values[AT.error]);
    const judge = (label: unknown): Label | null => (hasError ? null : column.read(label, place));
    const reading = this.responses.read(given[field], place, judge, holdsVerdict(field));
    if (!reading) return undefined;
    const isEscalated = readStage(values[AT.decided_by]) === "reference";
    if ("reason" in reading) {
      // The cheap judge's failure leaves the trusted verdict standing.
      if (!isEscalated) values[AT.error] = reading.reason;
      return { values, reason: isFinal || !isEscalated ? reading.reason : undefined };
    }
    if ("probabilityOfYes" in reading) {
      values[AT.pass_probability] = reading.probabilityOfYes;
      return { values, yesMeans: this.responses.vocabulary.yesNo?.yes };
    }
    // An escalated row's verdict is the trusted judge's response, whose probability must not replace the cheap judge's.
    const keepsColumn = field === AT.verdict && isEscalated && values[AT.probability] !== undefined;
    if (!keepsColumn && !this.keepsProbability(given))
      values[AT.probability] = reading.probability ?? values[AT.probability];
    const reason = reading.verdict === null && !hasError ? REASONS.otherLabel : undefined;
    if (isFinal) return { values, verdict: reading.verdict, reason };
    values[AT.first_verdict] = undefined;
    return { values, firstVerdict: reading.verdict };
  }

  /** An error's own text is left out: it may quote the answer, and there is no end to its variants. */
  private countUngraded(values: readonly unknown[], response: Unpacked | undefined, rows: number): string {
    const value = values[AT.verdict];
    const onValue = mayBeResponse(value) ? REASONS.unknownShape : REASONS.otherLabel;
    const onRow = isMissing(value) ? BLANK : onValue;
    const reason = response?.reason ?? (isError(values[AT.error]) ? "the row records an error" : onRow);
    this.ungraded.set(reason, (this.ungraded.get(reason) ?? 0) + rows);
    return reason;
  }

  private trimmedHashOf(value: unknown): number | null {
    if (typeof value !== "string") return null;
    const trimmed = value.trim();
    const plain = trimmed.includes("\r") ? trimmed.replace(/\r\n?/g, "\n") : trimmed;
    return plain.length === value.length && plain === value ? null : this.hashOf(plain);
  }

  private hashOf(value: unknown): number | null {
    const text = exactText(this.plan.mayBeGuarded ? unguard(value) : value);
    return text === "" ? null : this.hash(text);
  }
}
