// A two-stage grader's identity is `first+reference@cutoffs`.

/** A name that holds the identity's own punctuation is quoted, so that no two graders share an identity. */
export function quoteName(name: string): string {
  return /[+@,="]/.test(name) ? JSON.stringify(name) : name;
}

export function unquoteName(name: string): string {
  try {
    return name.startsWith('"') ? String(JSON.parse(name)) : name;
  } catch {
    return name;
  }
}

/** What stands in place of the cutoffs, where `grade` proved a limit on the run itself. */
export const PROVED_LIMIT = "flips<=";

export function provesItself(identity: string = ""): boolean {
  return identity.includes(`@${PROVED_LIMIT}`);
}

const QUOTED = /"(?:[^"\\]|\\.)*"/.source;
/** Names that people type may hold an "@", as in "model@2025-01". The cutoffs follow the last one. */
const TWO_STAGES = new RegExp(`^(${QUOTED}|[^+"]+)\\+(${QUOTED}|[^+"]+)@(?:${QUOTED}|[^@"])+$`);

/** Null for a name that is not plainly of two stages. */
export function splitInstrument(identity: string): { first: string; reference: string } | null {
  const [, first, reference] = TWO_STAGES.exec(identity) ?? [];
  return first && reference ? { first: unquoteName(first), reference: unquoteName(reference) } : null;
}
