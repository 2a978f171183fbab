import type { Cutoff } from "./cutoff.js";
import { InputError } from "./input-error.js";
import { REST } from "./options.js";

type Named<Value> = Readonly<Record<string, Value>>;

export function numberFlag(text: string): number {
  const number = /^\s*$|^0[xob]/i.test(text) ? Number.NaN : Number(text);
  if (Number.isFinite(number)) return number;
  const percentage = /^([\d.]+) ?%$/.exec(text)?.[1];
  if (Number(percentage) >= 0) throw new InputError(`Write it as a share: ${Number(`${percentage}e-2`)}.`);
  throw new InputError("Expected a number with a decimal point, such as 0.95.");
}

export function numberList(text: string, earlier: number[] = []): number[] {
  return [...earlier, ...text.split(",").map(numberFlag)];
}

/** For a flag that another command lets repeat. */
export function once(text: string, earlier: string | undefined): string {
  if (earlier !== undefined) throw new InputError(`It was already given as ${earlier}. Give it once.`);
  return text;
}

/** With the name left out, the next flag would be taken for it. */
export function pathFlag(text: string): string {
  if (text === "" || text.startsWith("--")) throw new InputError("Expected a file's name.");
  return text;
}

export function repeated(text: string, earlier: string[] = []): string[] {
  return [...earlier, text];
}

/** Collects repeats of `name=value`. A name may hold "=" where the value cannot, as with a number. */
export function named<Value>(
  parse: (text: string) => Value,
  { example, bareName, splitAt = "first" }: { example: string; bareName?: string; splitAt?: "first" | "last" },
): (text: string, earlier?: Named<Value>) => Named<Value> {
  return (text, earlier = {}) => {
    const at = splitAt === "first" ? text.indexOf("=") : text.lastIndexOf("=");
    const name = at < 0 ? bareName : text.slice(0, at).trim().normalize();
    if (!name) throw new InputError(`Expected a name and a value, such as ${example}.`);
    const value = parse(text.slice(at + 1));
    if (Object.hasOwn(earlier, name) && String(earlier[name]) !== String(value)) {
      throw new InputError(
        `It was already given as ${earlier[name]}. Give it once${bareName ? "" : `, or once for each side, as reference.${name} and candidate.${name}`}.`,
      );
    }
    return { ...earlier, [name]: value };
  };
}

/** JMESPath has no lone "=" after a name, so only a side can stand before one. */
export function sidedExpression(text: string, earlier: Named<string> = {}): Named<string> {
  const sided = /^\s*\w+\s*=(?!=)/.test(text) ? text : `${REST}=${text}`;
  return named(String, { example: "candidate=results", bareName: REST })(sided, earlier);
}

export function memberList(text: string): string[] {
  return text.split(/(?<!\\),/).map((member) => member.replaceAll("\\,", ",").trim().normalize());
}

export function cutoffFlag(text: string): Cutoff {
  return text.trim().toLowerCase() === "never" ? "never" : numberFlag(text);
}

function dollarsFlag(text: string): number {
  return numberFlag(text.replace(/^\$/, ""));
}

/** `reference.recall=0.02` becomes `{ reference: { recall: 0.02 } }`. */
export function stagePrices(text: string, earlier: Named<Named<number>> = {}): Named<Named<number>> {
  const [, stage, slice, dollars] = /^(first|reference)(?:\.(.*))?=([^=]*)$/s.exec(text) ?? [];
  if (!stage)
    throw new InputError(
      "Expected first=DOLLARS, reference=DOLLARS or, with a dot before the slice, reference.SLICE=DOLLARS.",
    );
  const bySlice = named(dollarsFlag, { example: "reference=0.014", bareName: REST, splitAt: "last" });
  return { ...earlier, [stage]: bySlice(`${slice?.trim() || REST}=${dollars}`, earlier[stage]) };
}

export function tokenPrices(text: string, earlier: Named<number> = {}): Named<number> {
  const byKind = named(dollarsFlag, { example: "input=5,cacheWrite=6.25,cacheRead=0.5,output=25" });
  return text.split(",").reduce((all, part) => byKind(part, all), earlier);
}
