import { eastAsianWidth } from "get-east-asian-width";
import { sum } from "../stats/counts.js";

/** As a terminal sets it: a Chinese or Japanese character takes two. */
export function measureColumns(text: string): number {
  return sum([...text.replace(/\p{Mark}/gu, "")].map((character) => eastAsianWidth(character.codePointAt(0) ?? 0)));
}

const EMS: readonly (readonly [characters: RegExp, ems: number])[] = [
  [/[MWmw%@]/, 0.95],
  [/[A-Z]/, 0.72],
  [/[ .,:ijlrtf()]/, 0.36],
];

/** Without a canvas Vega takes every character as 0.8 em wide, which wastes a third of each margin. */
export function measurePixels({ fontSize = 11 }: { readonly fontSize?: number }, text: unknown): number {
  const emsOf = (character: string): number =>
    eastAsianWidth(character.codePointAt(0) ?? 0) === 2
      ? 1.05
      : (EMS.find(([kind]) => kind.test(character))?.[1] ?? 0.62);
  return fontSize * sum([...String(text ?? "")].map(emsOf));
}
