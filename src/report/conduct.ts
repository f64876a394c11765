import type { Aggregate } from "../evidence/aggregate.js";
import { whole } from "../evidence/numbers.js";
import { ENDINGS, FALLBACKS, GRAPH_FAULTS } from "./words.js";

type Arm = Aggregate["arms"][string];

/** How episodes ended and what became of their graphs, with a column for each arm. Rows of zeros are left out. */
export function conductRows({ arms }: Aggregate): string[][] {
  const row = (label: string, count: (arm: Arm) => number | undefined): string[][] => {
    const counts = Object.values(arms).map((arm) => count(arm) ?? 0);
    return counts.some(Boolean) ? [[label, ...counts.map(whole)]] : [];
  };
  const byCode = (title: string, words: object, key: "outcomes" | "fallbacks" | "graphs_dropped"): string[][] =>
    Object.entries(words).flatMap(([code, text]) => row(`${title} ${text}`, (arm) => arm[key]?.[code]));
  return [
    ["", ...Object.keys(arms)],
    ...byCode("The episode", ENDINGS, "outcomes"),
    ...row("Graphs written", (arm) => arm.graphs),
    ...byCode("Graph dropped:", GRAPH_FAULTS, "graphs_dropped"),
    ...row("Substitutions", (arm) => arm.tasks && arm.certified_substitutions),
    ...byCode("Fell back:", FALLBACKS, "fallbacks"),
    ...row("Steps supplied without being substitutions", (arm) => arm.supplied_steps),
  ];
}
