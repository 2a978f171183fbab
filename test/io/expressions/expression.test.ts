import { isRegistered, search } from "@jmespath-community/jmespath";
import { expect, test } from "vitest";
import { asText } from "../../../src/base/message.js";
import { Expression } from "../../../src/io/expressions/expression.js";

const evaluate = (text, record = {}) =>
  new Expression({ option: "derive", key: "x", side: undefined, column: "x", text }).evaluate(record);

test.each([
  ["a - `1`", { a: 1.93 }, 0.93],
  ["a - `100`", { a: 100.93 }, 0.93],
  ["a / `3` * `3`", { a: 1 }, 1],
  ["a * `0.01`", { a: 57 }, 0.57],
  ["a // `0.1`", { a: 0.3 }, 3],
  ["a % `0.1`", { a: 0.3 }, 0],
  ["a + `0`", { a: 0.9499999999999 }, 0.9499999999999],
  ["a - `1` >= `0.93`", { a: 1.93 }, true],
  ["-a", { a: 2 }, -2],
  ["sum(a)", { a: [0.1, 0.7] }, 0.8],
  ["avg(a)", { a: [0.95, 0.95, 0.95] }, 0.95],
  ["avg(a)", { a: [] }, null],
  ["let $one = `1` in a - $one", { a: 1.93 }, 0.93],
  ["a - `1`", { a: null }, null],
  ["{p: a - `1`, id: b}", { b: 7 }, { p: null, id: 7 }],
  ["a > `1`", { a: "" }, null],
  ["a != null", { a: Number.NaN }, false],
  ["to_number(a)", { a: "" }, null],
  ["to_number(a)", { a: "0,93" }, 0.93],
  ["to_number(trim(a, '%'))", { a: "93%" }, 93],
  ["a / b * `100`", { a: 1, b: 4 }, 25],
  ["sum(a.*) / b[*] | `1`", { a: { x: 1 }, b: null }, 1],
  ["a - b - `1` + b * `2` / `4`", { a: 10, b: 4 }, 7],
  ["(a > `0`) == b", { a: null, b: true }, null],
  ["(a > `0`) == b", { a: 1, b: null }, null],
  ["(a > `0`) == null", { a: null }, true],
  ["!(a > `0`)", { a: null }, null],
  ["!(a > `0`)", { a: 0 }, true],
  ["a >= `0.5` ? 'pass' : 'fail'", { a: null }, null],
  ["a >= `0.5` ? 'pass' : 'fail'", { a: 0.4 }, "fail"],
  ["to_string(a)", { a: 9007199254740993n }, "9007199254740993"],
  ["to_string(to_number(a))", { a: "9007199254740993" }, "9007199254740993"],
  ["from_json(a).id", { a: '{"id": 9007199254740993}' }, 9007199254740993n],
  ["from_json(a)", { a: "" }, null],
  ["sort(a)", { a: [10, 9] }, [9, 10]],
  ["max_by(a, &t).t", { a: [{ t: "2026-02" }, { t: "2026-03" }, { t: "2026-01" }] }, "2026-03"],
  ["min_by(a, &t).t", { a: [{ t: 10 }, { t: 9 }] }, 9],
  [
    "max_by(a, &t).n",
    {
      a: [
        { t: 1, n: 1 },
        { t: 1, n: 2 },
      ],
    },
    1,
  ],
  ["sort_by(a, &t)[*].t", { a: [{ t: 10 }, { t: 9 }] }, [9, 10]],
  ["[min(a), max(a)]", { a: [10, 9, 11] }, [9, 11]],
  ["min(a)", { a: [] }, null],
  ["max([to_number(a), to_number(b)])", { a: "", b: "9" }, null],
  ["min([to_number(a), to_number(b)])", { a: "10", b: "9" }, 9],
  ["!a.b", { a: { b: false } }, true],
  ["!a.b", { a: {} }, null],
  ["!!a.b.c[0]", { a: { b: { c: [false] } } }, false],
  ["!$.a && !a", { a: false }, true],
  ["!a[?b]", { a: [{ b: false }] }, true],
  ["!a[].b", { a: [{ b: 1 }] }, false],
  ["!a.*", { a: {} }, true],
  [
    "a[?!b.c].n",
    {
      a: [
        { b: { c: true }, n: 1 },
        { b: { c: false }, n: 2 },
      ],
    },
    [2],
  ],
  ["to_string(a)", { a: new Date("2026-03-01Z") }, "2026-03-01"],
  ["constructor", {}, null],
])("%s of %o is %o", (text, record, expected) => {
  expect(evaluate(text, record)).toEqual(expected);
});

test.each([
  ["a - `1`", { a: "1.9" }, /"a - `1`".*"1.9" is text.*to_number/],
  ["a > `0`", { a: "5" }, /to_number/],
  ["a == `1`", { a: "1" }, /never equals 1.*to_number/],
  ["a == `true`", { a: "True" }, /never equals true/],
  ["abs(a)", { a: "1" }, /to_number/],
  ...["min(a)", "max(a)", "sort(a)", "min_by(a, &@)", "max_by(a, &@)", "sort_by(a, &@)"].map((text) => [
    text,
    { a: ["10", "9"] },
    /"10" is text.*to_number/,
  ]),
  ["sort(a)", { a: [1, null] }, /all numbers or all text/],
  ["to_number(a)", { a: "93%" }, /percentage/],
  ["to_number(a)", { a: "high" }, /"high", which is no number/],
  ["to_number(a)", { a: "1,234" }, /decimals or thousands/],
  ["from_json(a)", { a: "{'b': 1}" }, /not JSON/],
  ["a / b", { a: 1, b: 0 }, /divided by zero/],
  ["a + `1`", { a: 9007199254740993n }, /too many digits/],
  ["to_string(a)", { a: 2 ** 60 }, /too long/],
  ["a[*].[b + `1`]", { a: [{ b: 1 }, { id: "q2", b: true }] }, /near .*"q2"/],
  ["items((", {}, /Cannot read the expression "items\(\("/],
  ["a - 1", {}, /between backticks/],
  ["a == true", {}, /bare true or false/],
  ["a == `9007199254740993`", {}, /too long/],
  ["tonumber(a)", {}, /Did you mean "to_number"/],
])("%s of %o is refused", (text, record, message) => {
  expect(() => evaluate(text, record)).toThrow(message);
});

// Kleene's tables, for a and b in turn true, false and missing.
const [T, F, U] = [true, false, null];
const AND = [T, F, U, F, F, F, U, F, U];
const OR = [T, T, T, T, F, U, T, U, U];
const not = (table) => table.map((truth) => (truth === null ? null : !truth));
const scores = [0.9, 0.1, null];

test.each([
  ["a > `0.5` && b > `0.5`", scores, AND],
  ["a > `0.5` || b > `0.5`", scores, OR],
  ["!(a < `0.5` || b < `0.5`)", scores, AND],
  ["(a > `0.5` && b > `0.5`) ? `true` : `false`", scores, AND],
  ["(a > `0.5` || b > `0.5`) == `false`", scores, not(OR)],
  ["let $x = a > `0.5` && b > `0.5` in !$x", scores, not(AND)],
  ["a && b", [T, F, U], AND],
  ["a || b", [T, F, U], OR],
  ["!(a && b)", ["True", "FALSE", ""], not(AND)],
  ["(a || b) | !@", ["True", "False", "NA"], not(OR)],
  ["a == 'good' && b != 'bad'", ["good", "bad", ""], AND],
  ["to_number(a) != `0` || to_number(b) != `0`", ["1", "0", ""], OR],
])("%s has three values", (text, values, table) => {
  expect(values.flatMap((a) => values.map((b) => evaluate(text, { a, b })))).toEqual(table);
});

test.each([
  ["!a", { a: null }, null],
  ["!a", { a: [] }, true],
  ["a ? 'pass' : 'fail'", { a: "False" }, "fail"],
  ["a > `1` && 'pass' || 'fail'", { a: null }, null],
  ["a > `1` && 'pass' || 'fail'", { a: 0 }, "fail"],
  ["a > `1` && b || c", { a: 2, b: "x", c: "y" }, "x"],
  ["a > `1` && 'good' || b > `1` && 'fair' || 'poor'", { a: 0, b: null }, null],
  ["a && b || c", { a: "True", b: "False", c: "True" }, "True"],
  ["a || 'default'", { a: null }, "default"],
  ["a || `5`", { a: 0 }, 0],
  ["!(a || `false`)", { a: null }, true],
  ["a || b", { a: "", b: "fail" }, "fail"],
  ["not_null(a, b)", { a: "", b: "0" }, "0"],
  ["a == null", { a: "" }, true],
  ["a != 'high'", { a: "none" }, true],
  ["a && a == 'good'", { a: null }, null],
  ["a && a < `0.5`", { a: 0 }, true],
  ["contains(a, 'yes')", { a: "" }, null],
  ["contains(['good', 'fine'], a)", { a: null }, null],
  ["[?error].id", [{ id: 1, error: "timeout" }, { id: 2 }], [1]],
  ["[?!error].id", [{ id: 1, error: "timeout" }, { id: 2 }, { id: 3, error: "" }], [2, 3]],
  ["[?by != 'human'].id", [{ id: 1, by: "human" }, { id: 2 }], [2]],
  [
    "[?!(a < `1` || b < `1`)].id",
    [
      { id: 1, a: 1, b: 1 },
      { id: 2, b: 1 },
    ],
    [1],
  ],
  ["[?id].id", [{ suite: 1 }, { id: 0 }], [0]],
  [
    "[?from_json(lower(bad))].id",
    [
      { id: 1, bad: "True" },
      { id: 2, bad: "False" },
      { id: 3, bad: "" },
    ],
    [1],
  ],
])("the condition %s of %o is %o", (text, record, expected) => {
  expect(evaluate(text, record)).toEqual(expected);
});

test.each([
  ["n ? 'a' : 'b'", { n: 0 }, "to_number(n) != `0`"],
  ["!n", { n: "0" }, "to_number(n) != `0`"],
  ["a && b", { a: "fail", b: "pass" }, "a == 'TEXT'"],
  ["error ? null : ok", { error: "timeout" }, "error != null"],
  ["a || b", { a: 0, b: 1 }, "not_null(a, b)"],
  ["a || b", { a: "", b: "no" }, "not_null(a, b)"],
  ["a && b || c", { a: true, b: 0, c: true }, "to_number(b) != `0`"],
  ["[@][?bad]", { bad: "False" }, "from_json(lower(bad))"],
  ["[@][?!bad]", { bad: 0 }, "to_number(bad) != `0`"],
])("%s of %o has two readings, and is refused", (text, record, remedy) => {
  expect(() => evaluate(text, record)).toThrow(remedy);
});

test("a false that may have been meant to stand in for a missing value gives a warning", () => {
  const expression = new Expression({ option: "derive", key: "x", side: undefined, column: "x", text: "a || b" });
  expression.evaluate({ a: null, b: false });
  expect([...expression.warnings].map(asText)).toEqual([expect.stringContaining("not_null(a, b)")]);
});

test("a program's own use of the library is left as it was", () => {
  evaluate("a");
  expect([isRegistered("from_json"), search("", "to_number(@)")]).toEqual([false, 0]);
});
