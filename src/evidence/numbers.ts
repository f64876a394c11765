/** Arithmetic, and the wording of figures, that findings and reports share. */

export function sum<T>(items: readonly T[], amount: (item: T) => number): number {
  return items.reduce((total, item) => total + amount(item), 0);
}

/** In percent. Null when the control cost nothing, or either cost has no bound. */
export function savingOf(control: number, candidate: number): number | null {
  const saving = (100 * (control - candidate)) / control;
  return Number.isFinite(saving) ? saving : null;
}

export function finite(value: number): number | null {
  return Number.isFinite(value) ? value : null;
}

/** Keeps the last bits of an estimate, which may vary between machines, out of aggregate.json. */
export function rounded(value: number): number {
  return Number(value.toFixed(4));
}

export function whole(value: number): string {
  return value.toFixed(0).replace(/\B(?=(\d{3})+$)/g, ",");
}

export function counted(count: number, noun: string, plural = `${noun}s`): string {
  return `${whole(count)} ${count === 1 ? noun : plural}`;
}

export function percent(value: number, digits = 2): string {
  return `${value.toFixed(digits)}%`;
}

export function share(part: number, total: number, digits = 0): string {
  return total === 0 ? "-" : percent((100 * part) / total, digits);
}

export function signed(value: number): string {
  return `${value > 0 ? "+" : ""}${value.toFixed(1)}`;
}

export function saved(saving: number): string {
  return saving < 0 ? `${percent(-saving)} more spent` : `${percent(saving)} saved`;
}
