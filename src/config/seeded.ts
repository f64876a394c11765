import seedrandom from "seedrandom";

/** A copy of `items`, in an order that depends on `seed` alone. */
export function shuffled<T>(items: readonly T[], seed: string): T[] {
  const random = seedrandom(seed);
  return items
    .map((item) => ({ item, key: random() }))
    .sort((a, b) => a.key - b.key)
    .map(({ item }) => item);
}

/** A seed that every server takes: a positive 31-bit number. */
export function seedFor(text: string): number {
  return 1 + Math.floor(seedrandom(text)() * (2 ** 31 - 2));
}
