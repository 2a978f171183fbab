import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { GENERATED } from "../scripts/generated.js";

// Notebooks run on the real kernel here. Comparing as a boolean keeps a megabyte of difference out of the log.
test.each(GENERATED)("%s is what the code makes today", async (path, make) => {
  expect((await make()) === readFileSync(path, "utf8"), "Stale: run `npm run refresh`.").toBe(true);
});
