import { exactJson } from "../../../base/words.js";

/** What a piece of a message is, whatever its API calls it. */
export type Block =
  | { readonly is: "text"; readonly text: string }
  | { readonly is: "call"; readonly id: unknown; readonly name: unknown; readonly input: unknown }
  | { readonly is: "result"; readonly id: unknown; readonly name?: unknown; readonly content: unknown }
  /** Sent to the model, but with no text to count: an image, or encrypted reasoning. */
  | { readonly is: "opaque" }
  /** The start of another model call within one message. */
  | { readonly is: "step" }
  /** What no reader claims, described by its keys and never by its text. */
  | { readonly is: "unknown"; readonly shape: string };

/** Gives nothing for a block that is not of its API, and an empty list for one that the model never sees. */
export type BlockReader = (block: Record<string, unknown>) => readonly Block[] | undefined;

export const OPAQUE: readonly Block[] = [{ is: "opaque" }];

export function toText(value: unknown): string {
  return typeof value === "string" ? value : value === undefined || value === null ? "" : exactJson(value);
}

export function textOrOpaque(text: unknown): readonly Block[] {
  return typeof text === "string" ? [{ is: "text", text }] : OPAQUE;
}
