import { canonical } from "../config/hash.js";
import { shuffled } from "../config/seeded.js";
import { sum } from "../evidence/numbers.js";
import type { Contrast } from "./contrast.js";
import { applyEdit } from "./edit.js";
import { episodesPerTask, type Placing, race } from "./race.js";
import { type Edit, type Lab, OutOfBudget, type Situation, type Strategy, type Version } from "./types.js";

const MOST_CANDIDATES = 8;
/** The incumbent's first episodes of a round, which tell the price of an episode and give the proposer its cases. */
const OPENING = 12;
/** A race on fewer tasks is a lottery, so it takes fewer candidates instead. */
const FEWEST_TASKS = 20;
/** The final selection may cost this much more than the opening episodes suggest. */
const MARGIN = 1.5;

const FATES: Record<NonNullable<Placing["dropped"]>, string> = {
  harmful: "dropped: it broke clearly more tasks than it fixed",
  worse: "dropped: clearly worse than the incumbent",
  outraced: "dropped: others did better",
  unconvincing: "dropped: no convincing gain",
};

/** One edit, and what became of it. */
export interface Entry {
  readonly round: number;
  readonly parent: Version;
  readonly edit: Edit;
  readonly version: Version | null;
  readonly contrast: Contrast | null;
  readonly fate: string;
}

export interface Search {
  readonly lab: Lab;
  readonly strategy: Strategy;
  readonly situation: Situation;
  readonly original: Version;
}

interface Round {
  readonly incumbent: Version;
  readonly round: number;
  readonly entries: Entry[];
}

type Candidate = { readonly edit: Edit; readonly version: Version };

/** Gives the next incumbent, or the reason to end. The incumbent is measured afresh, so that its luck sets no bar. */
export async function playRound(search: Search, state: Round): Promise<Version | string> {
  const { lab, strategy, situation } = search;
  const { incumbent, round, entries } = state;
  const tasks = shuffled([...lab.train.keys()], `round ${round}`);
  const opening = tasks.slice(0, OPENING);
  const [results = []] = await lab.measure([incumbent], opening, round);
  const price = Math.max(1, sum(results, ({ tokens }) => tokens) / results.length);
  // The original's episodes cost more than a cheaper incumbent's, so the first round's reserve is never lowered.
  const affordable = (): number =>
    lab.reserve(Math.ceil(MARGIN * 2 * lab.validation.size * price)) / price + opening.length;
  const fewest = Math.min(FEWEST_TASKS, tasks.length);
  const lacking = (): number => Math.ceil((episodesPerTask(1) * fewest - affordable()) * price);
  if (lacking() > 0)
    return `round ${round} and the final selection would take about ${lacking()} tokens more than the budget`;

  const cases = await lab.cases(incumbent, opening, round);
  const earlier = entries.map(({ edit, fate }) => ({ edit, fate }));
  const candidates = admit(await strategy.propose({ incumbent, situation, cases, earlier, ask: lab.ask }), state, lab);
  while (candidates.length > 1 && episodesPerTask(candidates.length) * fewest > affordable()) candidates.pop();
  if (candidates.length === 0) return `round ${round} brought no new candidate`;
  const drawn = tasks.slice(0, Math.max(fewest, Math.floor(affordable() / episodesPerTask(candidates.length))));
  return compete(search, state, candidates, drawn);
}

/** Races the candidates, then the merge of the two best against the better of them. */
async function compete(
  { lab, strategy: { goal } }: Search,
  { incumbent, round, entries }: Round,
  candidates: readonly Candidate[],
  tasks: readonly string[],
): Promise<Version> {
  const enter = (parent: Version, edit: Edit, { version, contrast, dropped }: Placing, place: number): void => {
    const fate = dropped ? FATES[dropped] : place === 0 ? "promoted" : "runner-up";
    entries.push({ round, parent, edit, version, contrast, fate });
  };
  const versions = candidates.map(({ version }) => version);
  const placings = await race({ incumbent, candidates: versions, tasks, round }, lab, goal);
  const placed = placings.flatMap((placing) =>
    candidates.flatMap(({ edit, version }) => (version === placing.version ? [{ edit, placing }] : [])),
  );
  for (const [place, { edit, placing }] of placed.entries()) enter(incumbent, edit, placing, place);
  const [first, second] = placed.filter(({ placing }) => placing.dropped === null);
  if (!first) return incumbent;

  const best = first.placing.version;
  if (!second || Object.keys(second.edit.set).some((key) => key in first.edit.set)) return best;
  const edit = { ...second.edit, why: `Merges the runner-up into the winner. ${second.edit.why}` };
  const merged = applyEdit(best, edit, lab.quotes);
  if (typeof merged === "string") return best;
  try {
    const [placing] = await race({ incumbent: best, candidates: [merged], tasks, round }, lab, goal);
    if (placing) enter(best, edit, placing, 0);
    return placing?.dropped === null ? merged : best;
  } catch (error) {
    if (error instanceof OutOfBudget) return best;
    throw error;
  }
}

/** The valid edits that are new. One that was merely outraced while gaining may run again, on a new incumbent. */
function admit(edits: readonly Edit[], { incumbent, round, entries }: Round, lab: Lab): Candidate[] {
  const candidates: Candidate[] = [];
  for (const edit of edits) {
    const hopeless = ({ fate, contrast }: Entry): boolean => fate !== FATES.outraced || (contrast?.gain ?? 0) <= 0;
    if (entries.some((entry) => canonical(entry.edit.set) === canonical(edit.set) && hopeless(entry))) continue;
    const version = applyEdit(incumbent, edit, lab.quotes);
    if (typeof version === "string") {
      entries.push({ round, parent: incumbent, edit, version: null, contrast: null, fate: `refused: ${version}` });
    } else if (![...entries, ...candidates].some((other) => other.version?.name === version.name)) {
      candidates.push({ edit, version });
    }
  }
  return candidates.slice(0, MOST_CANDIDATES);
}
