import { present } from "../../base/words.js";
import { escapeHtml } from "../../report/html-blocks.js";
import { plainText } from "../../report/plain-text.js";
import { settingInWords } from "./finding.js";
import type { Requirements, Review } from "../bar/judged-run.js";
import { type CheckLine, checkLines, lineInWords, listOriginalLines } from "./criteria.js";
import { reviewBlocks, warnOfStanding } from "./review.js";
import { explainUnconfirmed } from "./review-answer.js";

function escaped(text: string): string {
  return escapeHtml(plainText(text).replace(/[\ufffe\uffff]/g, "\ufffd"));
}

/** An inconclusive check is an error and not a skip, which CI would show as green. */
const ELEMENT_OF = { fail: "failure", inconclusive: "error", skipped: "skipped" } as const;

export interface TestCase {
  readonly name: string;
  readonly outcome: CheckLine["outcome"];
  readonly message: string;
}

export interface TestSuite {
  readonly name: string;
  readonly cases: readonly TestCase[];
  readonly remarks: readonly string[];
}

function suiteXml({ name, cases, remarks }: TestSuite): string {
  function caseXml(own: TestCase): string {
    const words = escaped(own.message);
    const body =
      own.outcome === "pass" ? `<system-out>${words}</system-out>` : `<${ELEMENT_OF[own.outcome]} message="${words}"/>`;
    return `    <testcase classname="${escaped(name)}" name="${escaped(own.name)}">${body}</testcase>`;
  }
  const counted = (outcome: string): number => cases.filter((own) => own.outcome === outcome).length;
  const counts = `tests="${cases.length}" failures="${counted("fail")}" errors="${counted("inconclusive")}" skipped="${counted("skipped")}"`;
  return [
    `  <testsuite name="${escaped(name)}" ${counts}>`,
    ...cases.map(caseXml),
    `    <system-err>${remarks.map(escaped).join("\n")}</system-err>`,
    "  </testsuite>",
  ].join("\n");
}

export function junitXml(suites: readonly TestSuite[]): string {
  const opening = ['<?xml version="1.0" encoding="UTF-8"?>', '<testsuites name="recut">'];
  return [...opening, ...suites.map(suiteXml), "</testsuites>", ""].join("\n");
}

export function toReviewSuite(
  subject: string,
  review: Review,
  warnings: readonly string[],
  { requireOriginal }: Requirements,
): TestSuite {
  const { registration, bar } = review;
  const original = requireOriginal ? review.beforeAmendments : null;
  const history = [registration, ...bar.amendments.map(({ direction }) => `amended: ${direction}`)];
  const name = `${subject} (${original ? "as first registered" : history.join("; ")})`;
  const findings = present(reviewBlocks(review)).flatMap((block) => ("text" in block ? block.text : []));
  const lines = original ? listOriginalLines(original) : checkLines(review);
  const cases = lines.map((line) => ({
    name: `${line.number ?? "safeguard"}. ${line.slice}: ${line.asks}`,
    outcome: line.outcome,
    message: lineInWords(line),
  }));
  const doubt = !original && explainUnconfirmed(review);
  return {
    name: review.recutTo
      ? `${name}, re-cut after looking to ${settingInWords(review.recutTo)} (at the bar's own cutoffs: ${review.outcomeBeforeRecut})`
      : name,
    cases: doubt
      ? [...cases, { name: "a new run confirms the amendment", outcome: "inconclusive", message: doubt }]
      : cases,
    remarks: [...findings, ...warnOfStanding(review), ...warnings],
  };
}
