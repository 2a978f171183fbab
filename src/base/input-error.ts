import { asText, isOption, type Message, partsOf, say } from "./message.js";

/**
 * Bad input or usage. The message gives the place, the value and the remedy, and is fit to show as it is.
 * @example
 * const error = await describeRun([{ question: "2 + 2?", verdict: "pass" }]).catch((thrown) => thrown);
 * error instanceof InputError && error.remedies; // [{ "fields": { "id": "question" } }]
 */
export class InputError extends Error {
  override readonly name: string = "InputError";

  /** `detail` is the message before it is worded, for whoever passes it on. */
  constructor(readonly detail: Message) {
    super(asText(detail));
  }

  /** The options that the message suggests, such as `{ fields: { id: "COLUMN" } }`. Capitals stand for your own value. */
  get remedies(): Record<string, unknown>[] {
    const named = partsOf(this.detail).filter(isOption);
    return named.filter(({ value }) => value !== undefined).map(({ option, value }) => ({ [option]: value }));
  }
}

/** An input whose rows, or a field of them, are not where they were looked for. A look at the input may better the advice. */
export class LayoutError extends InputError {
  constructor(
    readonly finding: Message,
    readonly advice: Message,
  ) {
    super(advice ? say`${finding} ${advice}` : finding);
  }
}

export function fileError(name: string, verb: "read" | "write", error: unknown): unknown {
  const { code, syscall, message } = error as NodeJS.ErrnoException;
  if (code?.startsWith("Z_"))
    return new InputError(
      `${name} is damaged or cut off: ${code === "Z_ZSTD" ? "zstd" : "gzip"} reports "${message}".`,
    );
  if (!syscall) return error;
  const reasons: Record<string, string> = {
    ENOENT: `there is no such ${verb === "read" ? "file" : "folder"}. Check the path.`,
    EACCES: "permission is denied.",
    EISDIR: "it is a folder. Name a file.",
    ENOSPC: "the disk is full. Free some space and try again.",
  };
  return new InputError(`Cannot ${verb} ${name}: ${reasons[code ?? ""] ?? message}`);
}
