// A message is data until a renderer words it. The library shows an option as its user would type it, the command line
// as a flag, and nothing looks for either in finished text, which holds users' own.

import { isRecord } from "./objects.js";

export interface NamedOption {
  readonly option: string;
  readonly value?: unknown;
}

export type Part = string | NamedOption | { readonly code: string };

/**
 * Text with options or commands in it. It is plain JSON, and no symbol: that is only said so that the compiler refuses
 * one in a template without `say`, where it would print as [object Object].
 */
export type Phrase = { readonly parts: readonly Part[] } & symbol;

/** Text that may name options, which the library and the command line each word in their own way. */
export type Message = string | Phrase;

export function partsOf(message: Message): readonly Part[] {
  return typeof message === "string" ? [message] : message.parts;
}

function fromParts(parts: readonly Part[]): Message {
  const merged: Part[] = [];
  for (const part of parts) {
    const before = merged.at(-1);
    if (typeof part === "string" && typeof before === "string") merged[merged.length - 1] = before + part;
    else merged.push(part);
  }
  return merged.every((part) => typeof part === "string") ? merged.join("") : ({ parts: merged } as unknown as Phrase);
}

export function joinMessages(messages: readonly Message[], separator: string): Message {
  return fromParts(messages.flatMap((message, index) => [index > 0 ? separator : "", ...partsOf(message)]));
}

/** Writes a message. In its own text, and never in a value, a line's end is a space and backticks enclose a command. */
export function say(texts: TemplateStringsArray, ...values: (Message | number | null | undefined)[]): Message {
  const stretches: Part[][] = [[]];
  for (const [index, text] of texts.entries()) {
    const [first = "", ...afterBackticks] = text.replace(/\n */g, " ").split("`");
    stretches.at(-1)?.push(first);
    stretches.push(...afterBackticks.map((own) => [own]));
    const value = index < values.length ? values[index] : "";
    stretches.at(-1)?.push(...(isRecord(value) ? partsOf(value as Phrase) : [String(value)]));
  }
  return fromParts(stretches.flatMap((parts, index) => (index % 2 ? { code: asText(fromParts(parts)) } : parts)));
}

/** An option with a value is listed as a remedy, so quote a value that is at fault apart from its option. */
export function option(name: string, value?: unknown): Message {
  return fromParts([value === undefined ? { option: name } : { option: name, value }]);
}

/** The commonest remedy. An empty path says that there is no such field. */
export function fieldOption(field: string, path: string = "COLUMN"): Message {
  return option("fields", { [field]: path });
}

export function mapParts(message: Message, change: (part: Part, index: number) => Part): Message {
  return fromParts(partsOf(message).map(change));
}

/** Changes a message's text, and that of the commands in it. */
export function mapText(message: Message, change: (text: string) => string): Message {
  return mapParts(message, (part) => {
    if (typeof part === "string") return change(part);
    return isOption(part) ? part : { code: change(part.code) };
  });
}

export function isOption(part: Part): part is NamedOption {
  return typeof part !== "string" && "option" in part;
}

function codeOf(part: Exclude<Part, string>): string {
  if (!isOption(part)) return part.code;
  if (part.value === undefined) return part.option;
  return `${part.option}: ${JSON.stringify(part.value, null, 1).replace(/\n */g, " ")}`;
}

/** Words a message for a medium, which says how it sets plain text and code. */
export function render(message: Message, setText: (text: string) => string, setCode: (code: string) => string): string {
  return partsOf(message)
    .map((part) => (typeof part === "string" ? setText(part) : setCode(codeOf(part))))
    .join("");
}

export function asText(message: Message): string {
  return render(message, String, (code) => `\`${code}\``);
}

/** Holds each message once, by its text. A `Set` would hold a phrase again each time that it is written. */
export class MessageSet {
  private readonly byText = new Map<string, Message>();

  constructor(messages: Iterable<Message> = []) {
    for (const message of messages) this.add(message);
  }

  add(message: Message): void {
    this.byText.set(asText(message), message);
  }

  has(message: Message): boolean {
    return this.byText.has(asText(message));
  }

  [Symbol.iterator](): Iterator<Message> {
    return this.byText.values();
  }
}
