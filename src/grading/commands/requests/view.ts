import { option, say } from "../../../base/message.js";
import { count, list, plural, present } from "../../../base/words.js";
import type { Answer } from "../../../report/answer.js";
import { MOST_LISTED, note, section, shownOf, table, type View } from "../../../report/blocks.js";
import { frame } from "../../../report/frame.js";
import { nameAmong } from "../../../report/method.js";
import { UNDEFINED, whole } from "../../../report/numbers.js";
import type { RequestsResult } from "./requests.js";

function byteText(byte: number | null, offset: number | null): string {
  if (byte === null) return offset === null ? UNDEFINED : "the end";
  const hex = `0x${byte.toString(16).padStart(2, "0")}`;
  return byte < 0x7f ? `${hex} ${JSON.stringify(String.fromCharCode(byte))}` : hex;
}

function answerRequests({ identical, different, onlyA, onlyB, hasItemHashes }: RequestsResult): Answer {
  const faults = present([
    different > 0 && `${count(different)} ${different === 1 ? "differs" : "differ"}`,
    onlyA > 0 && `${plural(onlyA, "is", "are")} only in A`,
    onlyB > 0 && `${plural(onlyB, "is", "are")} only in B`,
  ]);
  const support = [
    hasItemHashes && "A log holds hashes of items, not of requests, so a changed prompt or model would go unseen.",
  ];
  if (faults.length > 0) {
    const headline = `The requests are not the same: ${list([`${plural(identical, "is", "are")} byte-identical`, ...faults])}.`;
    const next = "make them the same, or measure the cutoff again on the requests that ship.";
    return { headline, tone: "bad", support, next };
  }
  const headline = `Every ${hasItemHashes ? "hash is identical" : "request is byte-identical"}: ${count(identical)} on each side.`;
  return hasItemHashes
    ? { headline, support, next: "give each stage of the grader a request(item) function, and check again." }
    : { headline, tone: "good", next: "ship it, since it sends what was measured." };
}

export function viewRequests(result: RequestsResult): View {
  const { different, differences, unmatched, inputs } = result;
  const [a, b] = inputs.map(nameAmong(inputs));
  const hasText = differences.some(({ aroundA }) => aroundA !== null);
  const quoted = (text: string | null): string => (text === null ? UNDEFINED : JSON.stringify(text));
  return frame(result, {
    title: "Request bodies",
    subtitle: `A: ${a}, B: ${b}`,
    answer: answerRequests(result),
    detail: [
      section("differences", "The first differing byte", [
        table("Requests that differ", differences.slice(0, MOST_LISTED), [
          ["Id", ({ id }) => id],
          ["Offset", ({ offset }) => whole(offset)],
          ["In A", ({ byteA, offset }) => byteText(byteA, offset), "code"],
          ["In B", ({ byteB, offset }) => byteText(byteB, offset), "code"],
          hasText && ["Around it in A", ({ aroundA }) => quoted(aroundA), "code"],
          hasText && ["Around it in B", ({ aroundB }) => quoted(aroundB), "code"],
        ]),
        note(
          shownOf(different),
          differences.some(({ offset }) => offset === null) && "A hash shows that bodies differ, but not where.",
          !hasText &&
            differences.some(({ offset }) => offset !== null) &&
            say`${option("answers")} shows the text around each byte.`,
        ),
      ]),
      section("unmatched", "Requests on one side only", [
        table("Requests on one side only", unmatched.slice(0, MOST_LISTED), [
          ["Id", ({ id }) => id],
          ["Only in", ({ side }) => side],
        ]),
        note(shownOf(unmatched.length)),
      ]),
    ],
    terms: [["Identical", "The two bodies of an id have the same SHA-256, as UTF-8. Offsets count bytes from 0."]],
  });
}
