import { asText, type Message } from "../base/message.js";
import type { Outcome } from "../base/result.js";
import { escapeHtml } from "./html-text.js";
import { plainText } from "./plain-text.js";

function escaped(text: Message): string {
  return escapeHtml(plainText(asText(text)).replace(/[\ufffe\uffff]/g, "\ufffd"));
}

/** An inconclusive check is an error and not a skip, which CI would show as green. */
const ELEMENT_OF = { fail: "failure", inconclusive: "error", skipped: "skipped" } as const;

export interface TestCase {
  readonly name: string;
  readonly outcome: Outcome | "skipped";
  readonly message: Message;
}

export interface TestSuite {
  readonly name: string;
  readonly cases: readonly TestCase[];
  readonly remarks: readonly Message[];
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
