import { InputError } from "../../base/input-error.js";
import { fieldOption, type Message, option, say } from "../../base/message.js";
import { isRecord } from "../../base/objects.js";
import { isPassFail } from "../../base/scale.js";
import { count, exactJson, list, plural, quote } from "../../base/words.js";
import { placeIn, RecordError, type Whereabouts } from "../../io/files/place.js";
import { isMissing, readShare, unwrapped } from "../../io/records/values.js";
import { findLabel } from "../../responses/find-label.js";
import { NEEDS_FAIL } from "../../responses/reply.js";
import { REASONS, type Reading, type Unread } from "../../responses/shape.js";
import { interpretBareReply, interpretResponse, sketchShape } from "../../responses/shapes.js";
import { isYesOrNo, lookUp, type Vocabulary } from "../../responses/vocabulary.js";
import { requireYesNo, weighYes } from "../../responses/yes-no.js";
import type { Fault, VerdictReader } from "./labels.js";

const ON_CUT_OFF = "Grade them again, with more tokens or time.";
const ON_LABELS = say`A reply must be a label, or name one as in "Verdict: pass". Give another name with ${option("verdictKey", "NAME")}, and the labels with ${option("pass")} and ${option("fail")}, ${option("scale")} or ${option("labels")}.`;

/** The reasons for which a row drops out by its wording or its length, and so not at random, each with its remedy. */
const UNREAD = new Map<string, Message>([
  [REASONS.unknownShape, say`Reach the verdict inside it with ${fieldOption("verdict", "COLUMN.KEY")}.`],
  [REASONS.noLabel, ON_LABELS],
  [REASONS.otherLabel, ON_LABELS],
  [REASONS.severalLabels, say`Say which key or heading holds the verdict with ${option("verdictKey", "NAME")}.`],
  [REASONS.brokenJson, "Grade them again, asking for strict JSON, with double quotes."],
  [REASONS.cutOff, ON_CUT_OFF],
  [REASONS.brokenOff, ON_CUT_OFF],
]);

const ONE_WORD = /^[\w.+%-]*[\w%]$/;
const FOUR_WORDS = /\S\s+\S+\s+\S+\s+\S/;
const SHORT_NAME = /^\p{L}[\p{L}_?-]{0,24}(?: [\p{L}?]{1,20}){0,2}$/u;
const MOST_REMEMBERED = 1000;

/** Quick, since it is asked of every row. */
export function mayBeResponse(value: unknown): boolean {
  return typeof value === "string" ? value[0] === "{" || value[0] === "[" : typeof value === "object" && value !== null;
}

/** Reads one file's recorded responses, and remembers what it met. */
export class ResponseReader {
  hasResponses: boolean = false;
  /** Whether `pass` and `fail` could govern any. */
  hasLabels: boolean = false;
  /** The first place where a cell of plain text, of more than a word, gave a verdict. */
  textsAt: number | undefined;
  /** The first response that could not be read. */
  private puzzle: (Unread & { place: number; shape: string | undefined }) | undefined;
  /** In how many unread replies each key held a label. */
  private readonly keyCounts = new Map<string, number>();
  private keyedRows = 0;
  private outOf: string | undefined;
  private readonly plainLabels = new Set<string>();

  constructor(readonly vocabulary: Vocabulary) {}

  /** Tells a judge's text from a label, known or not: it states a verdict, or is prose that no rule makes one of. */
  isReplyText(value: unknown): boolean {
    if (typeof value !== "string" || this.plainLabels.has(value)) return false;
    const isReply = !ONE_WORD.test(value) && this.looksLikeReply(value.trim());
    if (!isReply && this.plainLabels.size < MOST_REMEMBERED) this.plainLabels.add(value);
    return isReply;
  }

  /** `judge` is the column's reader, which also notes labels that are not known. Undefined for a value that is no response. */
  read(value: unknown, place: number, judge: Vocabulary["judge"], isVerdict: boolean): Reading | undefined {
    const spelling = Array.isArray(value) ? exactJson(value) : value;
    if (typeof spelling === "string" && this.vocabulary.named.has(this.vocabulary.fold(spelling))) return undefined;
    const response = unwrapped(value);
    if (Array.isArray(response) && !isVerdict) return undefined;
    let reading = this.interpret(interpretResponse, response, judge);
    if (!reading && isVerdict && (typeof value !== "string" || this.isReplyText(value))) {
      reading = this.interpret(interpretBareReply, isRecord(response) ? response : value, judge);
      if (reading && "verdict" in reading && typeof value === "string" && /\s|\[\[/.test(value)) this.textsAt ??= place;
    }
    const isObject = typeof response === "object";
    const met = reading ?? (isVerdict && isObject ? { reason: REASONS.unknownShape } : undefined);
    if (met && "reason" in met && UNREAD.has(met.reason))
      this.puzzle ??= { ...met, place, shape: isObject ? sketchShape(response) : undefined };
    if (met && "reason" in met) this.countKeys(met);
    if (met && "verdict" in met && met.outOf) this.requireOneScale(met.outOf);
    this.hasResponses ||= reading !== undefined;
    return reading;
  }

  /** For a file in which no row has a verdict. */
  get fault(): Fault | undefined {
    if (!this.puzzle) return undefined;
    const { place, reason, shape } = this.puzzle;
    const onShape = shape && this.commonKeys.length === 0 ? ` Its shape is ${shape}.` : "";
    return {
      place,
      message: say`${reason}, and no other row has a verdict.${onShape} ${this.suggestRemedy(reason)}`,
    };
  }

  /** Under `pass` alone, a reply with no verdict would count as a fail. */
  checkTexts({ failedByDefault = new Set() }: VerdictReader): Fault | undefined {
    const hasStrays = [...failedByDefault].some((label) => lookUp(label, this.vocabulary) === undefined);
    return hasStrays ? { place: this.textsAt as number, message: NEEDS_FAIL } : undefined;
  }

  /**
   * Rows that drop out for their wording are no random sample: of scores from 1 to 5, only the 1s would be read.
   * `strayAt` is the first place of a word that is no label.
   */
  listWarnings(where: Whereabouts, ungraded: ReadonlyMap<string, number>, strayAt: number | undefined): Message[] {
    const first = this.puzzle ?? (strayAt === undefined ? undefined : { place: strayAt, reason: REASONS.otherLabel });
    const counts = [...ungraded].filter(([reason]) => UNREAD.has(reason));
    if (!first || counts.length === 0) return [];
    const total = counts.reduce((sum, [, rows]) => sum + rows, 0);
    const reasons = counts.map(([reason, rows]) => (counts.length > 1 ? `${reason} (${count(rows)})` : reason));
    return [
      say`${plural(total, "response")} could not be read, first at ${placeIn(where, first.place)}: ${reasons.join("; ")}. Such rows are ungraded. ${this.suggestRemedy(first.reason)}`,
    ];
  }

  private suggestRemedy(reason: string): Message | undefined {
    const keys = this.commonKeys;
    if (keys.length === 0) return UNREAD.get(reason);
    return say`It has a label under ${list(keys, 4, quote)}. If that is the verdict, add ${option("verdictKey", keys[0])};
      and if a yes there is a fault, ${option("pass", [false])} too.`;
  }

  private countKeys({ keys = [] }: Unread): void {
    if (keys.length === 0 || this.keyedRows >= MOST_REMEMBERED) return;
    this.keyedRows += 1;
    for (const key of new Set(keys)) this.keyCounts.set(key, (this.keyCounts.get(key) ?? 0) + 1);
  }

  /** A short key that most such replies share comes from the prompt. Any other may be an answer's text. */
  private get commonKeys(): string[] {
    const least = Math.max(2, this.keyedRows / 2);
    return [...this.keyCounts].filter(([key, rows]) => rows >= least && SHORT_NAME.test(key)).map(([key]) => key);
  }

  private requireOneScale(outOf: string): void {
    this.outOf ??= outOf;
    if (outOf !== this.outOf)
      throw new RecordError(
        `this score is out of ${outOf}, and an earlier one out of ${this.outOf}, so no pass mark fits both. Grade them again on one scale.`,
      );
  }

  private looksLikeReply(text: string): boolean {
    const { vocabulary } = this;
    if (isMissing(text) || lookUp(vocabulary.fold(text), vocabulary) !== undefined) return false;
    if (text.includes("\n") || (FOUR_WORDS.test(text) && vocabulary.meaningOf(text) === null)) return true;
    const found = findLabel(text, false, vocabulary);
    return !("reason" in found) || found.reason !== REASONS.noLabel || Boolean(found.keys?.length);
  }

  private interpret(
    read: typeof interpretResponse,
    response: unknown,
    judge: Vocabulary["judge"],
  ): Reading | undefined {
    const { vocabulary } = this;
    try {
      const reading = read(response, { ...vocabulary, judge });
      this.hasLabels ||= reading !== undefined && "verdict" in reading;
      if (!reading || !("probabilityOfYes" in reading)) return reading;
      requireYesNo(vocabulary);
      this.hasLabels ||= [...vocabulary.named.keys()].some(isYesOrNo);
      if (isPassFail(vocabulary.scale)) return reading;
      const probabilityOfYes = readShare(reading.probabilityOfYes, "the probability of a yes");
      return probabilityOfYes === null ? { reason: REASONS.noAnswer } : weighYes(probabilityOfYes, vocabulary);
    } catch (error) {
      throw error instanceof InputError ? new RecordError(error.detail) : error;
    }
  }
}
