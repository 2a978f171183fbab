import { readdirSync, readFileSync } from "node:fs";

const pagesIn = (folder: string): string[] =>
  readdirSync(folder).flatMap((name) => (name.endsWith(".md") ? `${folder}/${name}` : []));

export const GUIDE: readonly string[] = pagesIn("docs");
export const REFERENCE: readonly string[] = pagesIn("docs/reference");

/** A page's fenced blocks of one language. Those of `sh` and `js` run in the tests, and those of `text` do not. */
export function blocksOf(page: string, language: string): string[] {
  const fence = new RegExp(`^\`\`\`${language}\n(.*?)^\`\`\``, "gms");
  return [...readFileSync(page, "utf8").matchAll(fence)].map(([, code = ""]) => code);
}

/** The commands of a block, each with the exit code that its comment states. */
export function commandsOf(block: string): { line: string; status: number }[] {
  const lines = block.replaceAll("\\\n", "").split("\n").filter(Boolean);
  return lines.map((line) => ({ line, status: Number(/# exits (\d)/.exec(line)?.[1] ?? 0) }));
}
