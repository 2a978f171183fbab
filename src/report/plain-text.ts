/** Controls that move a terminal's cursor, and marks that reverse the text after them. */
const ACTIVE = /[\p{Cc}\u2028\u2029\u202a-\u202e\u2066-\u2069]/gu;

/** One line in which every character shows as itself or as its code. */
export function plainText(text: string): string {
  return text
    .replace(/\r?\n|\t/g, " ")
    .replace(ACTIVE, (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`);
}

export function indentCode(code: string, indent: string): string {
  const lines = code.split("\n").map((line) => indent + plainText(line));
  return lines.join("\n");
}
