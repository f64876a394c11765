import type { Verdict } from "../evidence/statistics/inference.js";

export const EXIT_CODES: Readonly<Record<Verdict, number>> = { supported: 0, refuted: 1, inconclusive: 3 };
