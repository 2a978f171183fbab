import { hash } from "node:crypto";
import { readFile } from "node:fs/promises";
import { type Alias, type Document, isMap, isNode, isScalar, isSeq, LineCounter, parseDocument, visit } from "yaml";
import type { z } from "zod";
import { fileError, InputError } from "../../base/input-error.js";
import { type Message, say } from "../../base/message.js";
import type { InputInfo } from "../../base/result.js";
import { quote, suggest } from "../../base/words.js";

export type Path = readonly PropertyKey[];

/** A checked YAML file, which can still say on which line each of its values stands. */
export interface YamlFile<Data> {
  readonly name: string;
  readonly data: Data;
  /** As written, with no default filled in. */
  readonly raw: unknown;
  readonly sha256: string;
  errorAt(path: Path, message: Message): InputError;
}

/** Of a union's alternatives, the one that got furthest into the value knows best what is wrong. */
function mostExact(issue: z.core.$ZodIssue): { path: Path; message: string } {
  if (issue.code === "unrecognized_keys") return { path: [...issue.path, issue.keys[0] ?? ""], message: issue.message };
  const inner = issue.code === "invalid_union" ? issue.errors.flat().find(({ path }) => path.length > 0) : undefined;
  return inner ? mostExact({ ...inner, path: [...issue.path, ...inner.path] }) : issue;
}

function nameValue(path: Path): string {
  const last = path.at(-1);
  if (typeof last === "number") return `item ${last + 1} of ${String(path.at(-2))}`;
  return last === undefined ? "the file" : quote(last);
}

function offsetOf(node: unknown, [step, ...rest]: Path): number | undefined {
  const pair = isMap(node) ? node.items.find(({ key }) => isScalar(key) && String(key.value) === step) : undefined;
  const child = isSeq(node) ? node.items[Number(step)] : pair?.value;
  const own = pair?.key ?? child;
  return (rest.length > 0 ? offsetOf(child, rest) : undefined) ?? (isNode(own) ? own.range?.[0] : undefined);
}

/** An alias inside the very value that it names, which would have no end. */
function findCircularAlias(document: Document): Alias | undefined {
  const anchored = new Map<string, unknown>();
  let circular: Alias | undefined;
  visit(document, {
    Value(_key, node) {
      if (node.anchor) anchored.set(node.anchor, node);
    },
    Alias(_key, alias, ancestors) {
      if (ancestors.some((ancestor) => ancestor === anchored.get(alias.source))) circular ??= alias;
    },
  });
  return circular;
}

export async function readYaml<Schema extends z.ZodType>(
  name: string,
  schema: Schema,
): Promise<YamlFile<z.output<Schema>>> {
  const bytes = await readFile(name).catch((error: unknown) => Promise.reject(fileError(name, "read", error)));
  const lineCounter = new LineCounter();
  const errorAtOffset = (offset: number, message: Message): InputError =>
    new InputError(say`${name}, line ${lineCounter.linePos(offset).line || 1}: ${message}`);
  let source: string;
  try {
    source = new TextDecoder("utf-8", { fatal: true }).decode(bytes);
  } catch {
    throw new InputError(`${name} is not UTF-8 text. Save it as UTF-8.`);
  }
  const document = parseDocument(source, { lineCounter, prettyErrors: false, logLevel: "silent" });
  const [fault] = document.errors;
  if (fault) throw errorAtOffset(fault.pos[0], `this is not valid YAML. ${fault.message}.`);
  const circular = findCircularAlias(document);
  if (circular) {
    throw errorAtOffset(
      circular.range?.[0] ?? 0,
      `the alias ${quote(`*${circular.source}`)} is inside the value that it names. Write the value out.`,
    );
  }
  let raw: unknown;
  try {
    raw = document.toJS();
  } catch (error) {
    throw new InputError(
      `${name} is not valid YAML. ${(error as Error).message}. A * that is a name needs quotes: "*".`,
    );
  }
  const errorAt = (path: Path, message: Message): InputError =>
    errorAtOffset(offsetOf(document.contents, path) ?? 0, message);
  const parsed = schema.safeParse(raw);
  if (parsed.success) return { name, data: parsed.data, raw, sha256: hash("sha256", bytes), errorAt };

  // A misspelt key also makes the right one missing, and the former is the cause.
  const { issues } = parsed.error;
  const cause =
    issues.find(({ path }) => path[0] === "formatVersion") ??
    issues.find(({ code }) => code === "unrecognized_keys") ??
    issues[0];
  const { path, message } = mostExact(cause as z.core.$ZodIssue);
  throw errorAt(path, `${nameValue(path)} ${message}`);
}

export function describeYaml({ name, sha256 }: YamlFile<unknown>, role: "bar" | "study"): InputInfo {
  return { role, name, format: "yaml", sha256, rows: 0, fields: {}, instruments: [] };
}

/** A name as it stands in a file. */
export interface Mention {
  readonly name: string;
  readonly path: Path;
}

export function requireMentions(
  file: YamlFile<unknown>,
  mentions: readonly Mention[],
  valid: readonly string[],
  kind: string,
): void {
  const unknown = mentions.find(({ name }) => !valid.includes(name));
  if (unknown)
    throw file.errorAt(unknown.path, `${quote(unknown.name)} is no ${kind}. ${suggest(unknown.name, valid)}`);
}
