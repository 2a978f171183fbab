import { writeFileSync } from "node:fs";
import { sampleFiles } from "./samples.js";

for (const [name, text] of sampleFiles()) writeFileSync(new URL(name, import.meta.url), text);
