import { seededRandom } from "../../../src/stats/random.js";

// Synthetic runs with every untidiness that the engine must read as the default reader does.

const IDS = [(n) => `q${n}`, (n) => n, (n) => `${n}`, (n) => ` q${n}\u00a0`, (n) => `é${n}`, (n) => `e\u0301${n}`];
const PASSES = ["pass", "PASS", " Pass ", true, 1, "yes"];
const FAILS = ["fail", "Fail", false, 0, "0", "no"];
const ANSWERS = [
  "a",
  "a",
  "a",
  "a ",
  "a\r\nb",
  "a\nb",
  "\u3000a",
  "b",
  "",
  " ",
  null,
  undefined,
  7,
  "7",
  "1.0",
  '["x"]',
];
const PROBABILITIES = [0.99, 0.95, "0.95", Math.fround(0.95), "90%", 0.6, 1, 0.4, 0, null];
const COSTS = [0, 0.25, 0.0000331234567891, 1e-7, "0.5", "$0.125", "", null, undefined];

/** Runs for one seed, with the options that read them. */
export function drawRuns(seed) {
  const random = seededRandom(seed);
  const pick = (values) => values[Math.floor(random() * values.length)];
  const has = Object.fromEntries(
    [
      "category",
      "answer",
      "context",
      "cost",
      "stages",
      "error",
      "cluster",
      "truth",
      "nested",
      "composite",
      "capitals",
      "repeat",
      "questions",
      "scores",
      "systems",
      "distinct",
      "questionHash",
      "trustedProbability",
    ].map((feature) => [feature, random() < (feature === "cluster" ? 0.1 : 0.35)]),
  );
  const verdict = (passes) => (has.scores ? pick(passes ? [4, 5, "4.5"] : [1, 2, "3"]) : pick(passes ? PASSES : FAILS));
  const idOf = (n) =>
    has.composite ? { task: pick([`a+${n % 3}\\`, ` a+${n % 3}\\`]), n } : { id: IDS[(n % 3) * 2 + pick([0, 1])](n) };
  const common = (n) => ({
    ...idOf(n),
    ...(has.category && { category: pick(["x", "x ", "it's", 1, "1", null, undefined]) }),
    ...(has.answer && { [has.capitals ? "Answer" : "answer"]: pick(ANSWERS) }),
    ...(has.context && { context: pick([["p", "q"], ["p", "q"], ["p,q"], [], "p"]) }),
    ...(has.error && { error: pick([null, null, "", false, { code: null }, "timeout", undefined]) }),
    ...(has.questionHash && { question_hash: pick(["h", "h", "h", "other", null]) }),
    ...(has.cost && { cost: pick(COSTS) }),
    ...(has.systems && { model: pick(["m1", "m2"]) }),
  });
  const graded = (n) => ({
    ...common(n),
    verdict: pick([verdict(n % 4), verdict(n % 4), verdict(n % 5), null]),
    ...(has.trustedProbability && { probability: pick(PROBABILITIES) }),
  });
  function candidate(n) {
    const [probability, passes] = [
      pick([...PROBABILITIES, ...(has.distinct ? Array.from({ length: 20 }, () => 0.45 + random() / 2) : [])]),
      random() < 0.7,
    ];
    const isEscalated = has.stages && random() < 0.3;
    return {
      ...common(n),
      [has.capitals ? "Verdict" : "verdict"]: random() < 0.1 ? "" : verdict(passes),
      ...(has.nested ? { judge: { why: `${n}`, 'P "x"/y': [0, probability] } } : { probability }),
      ...(has.stages && { decided_by: isEscalated ? "reference" : "first" }),
      ...(isEscalated && {
        first_verdict: verdict(random() < 0.5),
        first_cost: pick(COSTS),
        reference_cost: pick(COSTS.slice(0, 5)),
      }),
      ...(has.stages && !isEscalated && random() < 0.3 && { audit_verdict: verdict(true), audit_rate: 0.3 }),
      ...(has.cluster && { cluster: pick([`c${n % 7}`, null]) }),
      ...(has.truth && { truth: pick([verdict(true), verdict(false), null]) }),
    };
  }
  const some = (build) =>
    Array.from({ length: 60 }, (_, n) => n)
      .filter(() => random() < 0.9)
      .map(build);
  const runs = {
    reference: some(graded),
    candidate: some(candidate).reverse(),
    ...(has.repeat && { repeat: some(graded) }),
    ...(has.questions && { questions: some((n) => ({ ...idOf(n + 3), category: pick(["x", "side"]) })) }),
  };
  const fields = {
    ...(has.composite && { id: "task+n" }),
    ...(has.nested && { "candidate.probability": 'judge.p "X"/y.-1' }),
  };
  return { runs, options: { fields, ...(has.scores && { passAt: 4 }), ...(has.systems && { rankBy: "model" }) } };
}
