import { expect, test } from "vitest";
import { describeRun } from "../../../src/index.js";
import { readRecords } from "../../../src/io/records/read-records.js";
import { fileWith, folderWith } from "../../helpers.js";

const page = (ids, marks) => ({ data: ids.map((id) => ({ id, verdict: "pass" })), ...marks });
const text = (ids, marks) => JSON.stringify(page(ids, marks));

const MARKS = [
  [{ has_more: true }, { has_more: false, next_page: "p" }],
  [{ cursor: "c" }, {}],
  [{ links: { next: "/rows?page=2" } }, { links: { next: null } }],
  [{ "@odata.nextLink": "https://example.com/2" }, {}],
  [{ pageInfo: { hasNextPage: true } }, { pageInfo: { hasNextPage: false } }],
  [{ paging: { next: { after: "1" } } }, {}],
  [{ metadata: { has_more: true } }, { metadata: { has_more: false } }],
  [
    { total: 2, offset: 0, limit: 1 },
    { total: 2, offset: 1, limit: 1 },
  ],
  [{ meta: { limit: 1, cursor: "c" } }, { meta: { limit: 1 } }],
  [{ cursors: { next: "c" } }, { cursors: { next: null } }],
  [{ next_cursor: "c" }, { next_cursor: null }],
  [{ nextPageToken: "t" }, { nextPageToken: "" }],
  [{ next: "https://example.com/?page=2" }, { next: null }],
  [{ meta: { page: 1, totalPages: 2 } }, { meta: { page: 2, totalPages: 2 } }],
];

test.each(MARKS)("a page with %j needs one with %j", async (more, last) => {
  for (const options of [{}, { rows: "data" }]) {
    await expect(describeRun(fileWith("a.json", text([1], more)), options)).rejects.toThrow(/Save every page/);
    for (const ids of [[2], []]) {
      const folder = folderWith({ "9.json": text([1], more), "10.json": text(ids, last) });
      expect((await describeRun(folder, options)).rows).toBe(1 + ids.length);
    }
  }
});

test("numbered pages must all be there", async () => {
  const [first, third] = [1, 3].map((number) => text([number], { meta: { page: number, totalPages: 3 } }));
  await expect(describeRun(folderWith({ "1.json": first, "3.json": third }))).rejects.toThrow("holds 2 of 3 pages");
});

test("pages may be a file's lines, or the items of a list", async () => {
  const pages = [1, 2].map((id) => page([id], { has_more: true }));
  await expect(describeRun(fileWith("a.jsonl", pages), { rows: "data" })).rejects.toThrow(/"has_more"/);
  const list = fileWith("a.json", JSON.stringify(pages));
  await expect(describeRun(list, { rows: "[*].data[]" })).rejects.toThrow(/"has_more"/);
});

test("a row's own column is no paging mark", async () => {
  expect((await describeRun([{ id: 1, verdict: "pass", has_more: true, tags: [] }])).rows).toBe(1);
  expect((await describeRun([page([1], { next: "a word" })], { rows: "data" })).rows).toBe(1);
});

test("an agent's log is read, with a warning", async () => {
  const sink = { isAgentLog: true, wants: () => false, take() {} };
  const { warnings } = await readRecords(fileWith("a.json", text([1], { has_more: true })), "input", {}, sink);
  expect(warnings).toEqual([expect.stringContaining("lacks its last page")]);
});

test("options are proposed for lines of pages only where none is missing", async () => {
  const pages = [page([1, 2], { has_more: true }), page([3], { has_more: false })];
  await expect(describeRun(fileWith("a.jsonl", pages.slice(0, 1)))).rejects.toThrow(/last page.*their list alone\.$/);
  await expect(describeRun(fileWith("a.jsonl", pages))).rejects.toThrow(/there is no id/);
});
