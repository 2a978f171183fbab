import { tryJson } from "../responses/json-values.js";

/** What an error of any provider's SDK says of a failed request. */
export interface ErrorReport {
  /** The HTTP status, where there was one. */
  readonly status: number | undefined;
  /** Its messages and codes, one to a line. */
  readonly words: string;
  /** Its codes alone, which cannot quote a row. */
  readonly codes: string;
}

const STATUS_KEYS = ["status", "statusCode", "httpStatusCode", "code"];
const CODE_KEYS = ["code", "type", "status", "reason", "error_code", "error_type", "quotaId"];

/**
 * Where SDKs and HTTP clients keep a message, a response's body or an earlier error. Only these are followed, since a
 * body may echo the row (OpenRouter's `flagged_input`, a 422's `input`), whose words must not pass for the provider's.
 */
const NESTING_KEYS = [
  ...["message", "msg", "error", "innererror", "detail", "details", "violations", "metadata", "raw"],
  ...["$metadata", "body", "responseBody", "response", "data", "lastError", "cause"],
];

/** Deep enough for Gemini's body inside a gateway's, inside a retry's error. It also ends a circle. */
const DEEPEST = 12;

export function readError(error: unknown): ErrorReport {
  const statuses: number[] = [];
  const messages: string[] = [];
  const codes: string[] = [];

  function visit(given: unknown, depth: number): void {
    // Gemini's SDK gives the body as its message, and others keep it as text.
    const part = typeof given === "string" ? (tryJson(given) ?? given) : given;
    if (typeof part === "string") messages.push(part);
    if (typeof part !== "object" || part === null || depth === DEEPEST) return;
    const fields = part as Record<string, unknown>;
    statuses.push(...STATUS_KEYS.map((key) => Number(fields[key])));
    codes.push(...CODE_KEYS.map((key) => fields[key]).filter((code) => typeof code === "string"));
    for (const child of Array.isArray(part) ? part : NESTING_KEYS.map((key) => fields[key])) visit(child, depth + 1);
  }

  visit(error, 0);
  return {
    status: statuses.find((status) => status >= 400 && status < 600),
    words: [...messages, ...codes].join("\n"),
    codes: codes.join("\n"),
  };
}
