/** In ISO 8601. A date with no time of day is written as text holds it, so that the two join. */
export function dateText(date: Date): string {
  return date.toISOString().replace("T00:00:00.000Z", "");
}
