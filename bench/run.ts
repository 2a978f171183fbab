import { benchAgents, benchTraces } from "./agents.js";
import { benchGrade, benchMillion, benchSample, benchSliders } from "./grading.js";
import { FOLDER } from "./measure.js";

const BENCHES = {
  sample: benchSample,
  million: benchMillion,
  grade: benchGrade,
  slider: benchSliders,
  agents: benchAgents,
  traces: benchTraces,
};

const wanted = process.argv.slice(2);
for (const [name, bench] of Object.entries(BENCHES)) if (wanted.length === 0 || wanted.includes(name)) await bench();
console.log(`The synthetic data stays in ${FOLDER} for the next run.`);
