import { expect, test } from "vitest";
import { stagePrices } from "../../src/base/parsers.js";

const parse = (line) => line.split(" ").reduce((earlier, text) => stagePrices(text, earlier), undefined);

test.each([
  ["reference=1 reference.a.b=$2", { "*": 1, "a.b": 2 }],
  ["reference.a=b=2", { "a=b": 2 }],
  ["reference.=0.02", { "*": 0.02 }],
  ["reference.*=2", { "*": 2 }],
])("the prices %s are %j", (line, reference) => {
  expect(parse(`first=3 ${line}`)).toEqual({ first: { "*": 3 }, reference });
});

test.each([
  ["reference=1 reference=a.b=2", /a dot before the slice/],
  ["reference=1 reference.*=2", /already given as 1/],
  ["reference=*=1", /a dot before the slice/],
  ["reference=1 first=3 reference=2", /already given as 1. Give it once\./],
])("the prices %s are refused", (line, message) => {
  expect(() => parse(line)).toThrow(message);
});
