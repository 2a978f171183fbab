import { hash } from "node:crypto";
import { fieldOption, type Message, MessageSet, option, say } from "../base/message.js";
import { recordOf } from "../base/objects.js";
import { canonicalJson, sentences } from "../base/words.js";
import { abbreviateId, type Native } from "../io/records/harness.js";

/** Test numbers change with `--repeat` and with any edit, so a test is known by its variables. */
export function identifyTest(result: Native): string {
  const vars = Object.entries(recordOf(result.vars ?? recordOf(result.testCase).vars)).filter(
    ([name]) => !/^(_|sessionId$)/.test(name),
  );
  const identity = canonicalJson(
    vars.length > 0 ? Object.fromEntries(vars) : (recordOf(result.testCase).description ?? {}),
  );
  return abbreviateId(identity);
}

const ON_REPEATS = say`The log holds promptfoo's repeated runs of a test. Pick one with ${option("select", { repeatIndex: 0 })}, or keep all,
    as one cluster for each test, with ${fieldOption("id", "id+repeatIndex")}.`;
const ON_SAME_VARS = say`The log holds different tests with the same vars. Tell them apart with ${fieldOption("id", "id+testCase.description")} or,
    where both logs come from one list of tests, ${fieldOption("id", "id+testIdx")}.`;

function digest(value: unknown): string {
  return hash("sha256", canonicalJson(value), "base64");
}

/** What a test's repeats have in common. Its vars alone would not do: tests that have none would all be one. */
export function identifyRepeats(idInRun: readonly unknown[], { testCase }: Native): string {
  const { description, assert, providerOutput } = recordOf(testCase);
  return digest([idInRun, description, assert, providerOutput]);
}

/** Tells apart the results that share an id. Only one with the same test and prompt numbers is a retry. */
export class Namesakes {
  /** For each id in each run: the test and prompt numbers of its results, under what each test asserts. */
  private readonly seen = new Map<string, Map<string, string[]>>();
  private readonly remedies = new MessageSet();

  /** Notes a result, and gives its number among the repeats of its test, which promptfoo 0.121 does not record. */
  countRepeat(idInRun: readonly unknown[], { testCase, testIdx, promptIdx }: Native): number {
    const { description, assert } = recordOf(testCase);
    const [id, test, numbers] = [digest(idInRun), digest([description, assert]), `${testIdx} ${promptIdx}`];
    const tests = this.seen.get(id) ?? new Map<string, string[]>();
    const repeats = tests.get(test) ?? [];
    if (!repeats.includes(numbers)) repeats.push(numbers);
    this.seen.set(id, tests.set(test, repeats));
    if (tests.size > 1) this.remedies.add(ON_SAME_VARS);
    if (repeats.length > 1) this.remedies.add(ON_REPEATS);
    return repeats.indexOf(numbers);
  }

  /** How to tell them apart; empty where nothing but retries share an id. */
  get remedy(): Message {
    return sentences(...this.remedies);
  }
}
