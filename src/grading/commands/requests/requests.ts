import { createHash } from "node:crypto";
import { stringify } from "lossless-json";
import { InputError } from "../../../base/input-error.js";
import { fieldOption, say } from "../../../base/message.js";
import { type OptionsOf, toggle } from "../../../base/option-specs.js";
import { requireKnownOptions } from "../../../base/options.js";
import type { ResultOf } from "../../../base/result.js";
import { toResult } from "../../../base/result.js";
import { quote } from "../../../base/words.js";
import { HARNESSES } from "../../../harnesses/harnesses.js";
import { sharingPipes } from "../../../io/files/pipes.js";
import { RecordError } from "../../../io/files/place.js";
import { FIELD_OPTIONS, type FieldOptions } from "../../../io/records/file-options.js";
import { type Fields, type FieldsRead, readFields } from "../../../io/records/read-fields.js";
import type { Source } from "../../../io/records/records.js";
import { isMissing } from "../../../io/records/values.js";
import { locateDifference, type RequestDifference, type Sent } from "./difference.js";

export const REQUESTS_OPTIONS = { answers: toggle("show the text around each first differing byte"), ...FIELD_OPTIONS };
export type RequestsOptions = OptionsOf<typeof REQUESTS_OPTIONS>;

/** What `requests` returns. */
export interface RequestsResult extends ResultOf<"requests"> {
  readonly identical: number;
  readonly different: number;
  readonly onlyA: number;
  readonly onlyB: number;
  /** True where a log hashed items in place of requests, so that a changed prompt would go unseen. */
  readonly hasItemHashes: boolean;
  readonly differences: readonly RequestDifference[];
  readonly unmatched: readonly { readonly id: string; readonly side: "A" | "B" }[];
}

const NAMES = ["id", "request", "request_hash", "request_hash_of"] as const;

function readSent(fields: Fields<(typeof NAMES)[number]>): Sent {
  const [request, hash] = [fields.get("request") ?? "", fields.get("request_hash")];
  if (request !== "") {
    const body = Buffer.from(typeof request === "string" ? request : (stringify(request) ?? ""));
    return { hash: createHash("sha256").update(body).digest("hex"), body };
  }
  if (isMissing(hash)) {
    if (hash === undefined) fields.require("request");
    throw new RecordError("the row has neither a request nor a request_hash.");
  }
  const digits = /^\s*(?:sha-?256[:=-])?([\da-f]{64})\s*$/i.exec(String(hash))?.[1];
  if (digits) return { hash: digits.toLowerCase(), body: null };
  throw new RecordError(`request_hash is ${quote(hash)}; expected the SHA-256 of the body, as 64 hex digits.`);
}

/** Hands over each id's request once. A retry that sent the same bytes again is no second request. */
async function readRequests(
  source: Source,
  side: "a" | "b",
  options: FieldOptions,
  take: (id: string, sent: Sent) => void,
): Promise<FieldsRead & { hasItems: boolean }> {
  const seen = new Map<string, { hash: string; place: number }>();
  let clash: { id: string; places: number[] } | undefined;
  let [hasObjects, hasItems] = [false, false];
  const wanted = { names: NAMES, harnesses: HARNESSES, side, sides: ["a", "b"] };
  const read = await readFields(source, wanted, options, (fields) => {
    const [id, sent] = [fields.name("id"), readSent(fields)];
    const earlier = seen.get(id);
    hasObjects ||= sent.body !== null && typeof fields.get("request") !== "string";
    hasItems ||= sent.body === null && fields.get("request_hash_of") === "item";
    if (earlier && earlier.hash !== sent.hash) clash ??= { id, places: [earlier.place, fields.place] };
    if (earlier) return;
    seen.set(id, { hash: sent.hash, place: fields.place });
    take(id, sent);
  });
  if (clash) {
    throw new InputError(
      say`${clash.places.map(read.placeOf).join(" and ")} hold different requests for the id ${quote(clash.id)}.
        Keep one, or tell them apart with ${fieldOption("id", "A+B")}.`,
    );
  }
  const onObjects =
    `${read.input.name} stores requests as objects, which are compared as compact JSON. Differences in spacing, ` +
    "escapes, the spelling of numbers or the order of numeric keys are not seen, nor are null fields in Parquet: log " +
    "each body as text to see them.";
  return { ...read, hasItems, warnings: [...read.warnings, ...(hasObjects ? [onObjects] : [])] };
}

/**
 * Checks that two sets of request bodies, or their hashes, are byte-identical by id.
 * @example
 * (await requests("data/requests-measured.jsonl", "data/requests-shipped.jsonl")).different; // 0
 */
export function requests(a: Source, b: Source, options: RequestsOptions = {}): Promise<RequestsResult> {
  return sharingPipes(() => compareRequests(a, b, options));
}

async function compareRequests(a: Source, b: Source, options: RequestsOptions): Promise<RequestsResult> {
  requireKnownOptions(options, REQUESTS_OPTIONS, "requests");
  const waiting = new Map<string, Sent>();
  const differences: RequestDifference[] = [];
  const onlyB: string[] = [];
  let identical = 0;
  const readA = await readRequests(a, "a", options, (id, sent) => waiting.set(id, sent));
  const readB = await readRequests(b, "b", options, (id, sent) => {
    const partner = waiting.get(id);
    waiting.delete(id);
    if (!partner) onlyB.push(id);
    else if (partner.hash === sent.hash) identical += 1;
    else differences.push(locateDifference(id, partner, sent, options.answers === true));
  });
  return toResult("requests", {
    identical,
    different: differences.length,
    onlyA: waiting.size,
    onlyB: onlyB.length,
    hasItemHashes: readA.hasItems || readB.hasItems,
    differences,
    unmatched: [
      ...[...waiting.keys()].map((id) => ({ id, side: "A" as const })),
      ...onlyB.map((id) => ({ id, side: "B" as const })),
    ],
    inputs: [readA.input, readB.input],
    warnings: [...readA.warnings, ...readB.warnings],
  });
}
