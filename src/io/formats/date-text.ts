/** In ISO 8601. A date with no time of day is written as text holds it, so that the two join. */
export function dateText(date: Date): string {
  return date.toISOString().replace("T00:00:00.000Z", "");
}

/** A date and time in ISO 8601, alone or as a part of a joined id, where its own `+` is escaped. */
const INSTANT = /(?<=^|\+)(\d{4}-\d\d-\d\d)[T ](\d\d:\d\d:\d\d(?:\.\d{1,3}0*)?)\\?(Z|[+-]\d\d:\d\d)?(?=$|\+)/g;

/** Spells each instant in a name as `dateText` does. One with no zone is in UTC, as it is in a workbook. */
export function foldInstants(name: string): string {
  if (!name.includes(":")) return name;
  return name.replace(INSTANT, (written, day, time, zone = "Z") => {
    const date = new Date(`${day}T${time}${zone}`);
    return Number.isNaN(date.getTime()) ? written : dateText(date);
  });
}
