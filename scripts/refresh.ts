import { writeFileSync } from "node:fs";
import { GENERATED } from "./generated.js";

const only = process.argv.slice(2);
for (const [path, make] of GENERATED) {
  if (only.length === 0 || only.some((part) => path.includes(part))) writeFileSync(path, await make());
}
