/** The smallest whole number from `low` to `limit` for which `holds`, given that it then stays true. Null with none. */
export function smallestWhere(holds: (value: number) => boolean, low: number, limit: number): number | null {
  let [failing, passing] = [low - 1, low];
  while (!holds(passing)) {
    if (passing >= limit) return null;
    [failing, passing] = [passing, Math.min(limit, 2 * passing + 1)];
  }
  while (passing - failing > 1) {
    const middle = Math.floor((failing + passing) / 2);
    if (holds(middle)) passing = middle;
    else failing = middle;
  }
  return passing;
}
