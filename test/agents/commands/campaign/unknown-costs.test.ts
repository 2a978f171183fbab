import { expect, test } from "vitest";
import { campaign, toText } from "../../../../src/index.js";
import { fileWith } from "../../../helpers.js";

const options = { baseline: "plain", price: { input: 5, cacheWrite: 6, cacheRead: 1, output: 25 } };
const runs = (header, plain, trim) => fileWith("runs.csv", `task,arm,${header}\nt,plain,${plain}\nt,trim,${trim}\n`);

test.each([
  ["input", "input,cacheRead,output", ",20,30"],
  ["cacheRead", "input,cacheRead,output", "10,,30"],
  ["output", "input,cacheRead,output", "10,20,"],
  ["output", "prompt_tokens,turns,completion_tokens", "10,20,"],
])("a blank %s among %s is refused, since it would pass for a saving", (kind, header, trim) =>
  expect(campaign(runs(header, "10,20,30", trim), options)).rejects.toThrow(`line 3: the ${kind} token count is blank`),
);

test("a count that no run has is zero", async () =>
  expect((await campaign(runs("input,cacheWrite,output", "10,,30", "10,,30"), options)).arms[1].saving).toBe(0));

test("the opening names a tier that the prices leave out", async () => {
  const result = await campaign(runs("input,output,service_tier", "10,30,priority", "5,30,priority"), options);
  expect(await toText(result)).toContain("not counting the priority tier");
});
