import { z } from "zod";
import { list, quote, suggest } from "../../base/words.js";
import { foldInstants } from "../../io/formats/date-text.js";

/** Completes "KEY …" with what was found and what was expected. */
export function expected(what: string): { error: (issue: { input?: unknown }) => string } {
  return {
    error: ({ input }) => {
      const percent = Number(String(input).replace(/%$/, ""));
      const remedy =
        what.includes(" to ") && percent > 1 && percent <= 100
          ? ` For ${percent}%, write ${Number(`${percent}e-2`)}.`
          : "";
      return `is ${input === undefined ? "missing" : input === null ? "empty" : quote(input)}; expected ${what}.${remedy}`;
    },
  };
}

export function keys<Shape extends z.ZodRawShape>(shape: Shape): z.ZodObject<Shape, z.core.$strict> {
  const valid = Object.keys(shape);
  return z.strictObject(shape, {
    error: (issue) =>
      issue.code === "unrecognized_keys"
        ? `is not a known key. ${suggest(issue.keys[0] ?? "", valid)}`
        : expected(`keys with values, among ${list(valid)}`).error(issue),
  });
}

export function between(low: number, high: number, what: string): z.ZodNumber {
  return z.number(expected(what)).min(low, expected(what)).max(high, expected(what));
}

export function either<const Options extends readonly z.ZodType[]>(
  options: Options,
  what: string,
): z.ZodUnion<Options> {
  return z.union(options, expected(what));
}

export function listOf<Item extends z.ZodType>(item: Item): z.ZodArray<Item> {
  return z.array(item, expected("a list, such as [a, b]")).min(1, expected("a list of one or more"));
}

export function byName<Value extends z.ZodType>(value: Value): z.ZodRecord<z.ZodString, Value> {
  return z.record(z.string().overwrite(foldInstants), value, expected("names with values, such as { name: value }"));
}

export const text = z.string(expected("text")).min(1, expected("text"));

export const name = either([text, z.number()], "a name").transform((value) =>
  foldInstants(String(value).trim().normalize()),
);

export const oneOrMore = <Item extends z.ZodType>(item: Item) =>
  either([item, listOf(item)], "one value or a list").transform((value) => [value].flat() as z.output<Item>[]);

export const share = between(0, 1, "a number from 0 to 1");

export const optional = <Shape extends z.ZodRawShape>(shape: Shape) => z.object(shape).partial().shape;

export const formatVersion = z
  .literal(1, expected("1: this file is from a newer recut, so upgrade to read it"))
  .describe("The version of this format.");

export function jsonSchemaText(schema: z.ZodType): string {
  return `${JSON.stringify(z.toJSONSchema(schema, { io: "input", target: "draft-7" }), null, 2)}\n`;
}
