import { join } from "node:path";
import type { LoopFigures } from "../evidence/loop.js";
import { counted, percent, whole } from "../evidence/numbers.js";
import { describeSaving, describeShare, describeSuccess } from "../evidence/paired.js";
import type { EventOf } from "../ledger/events.js";
import { paragraphs, table } from "../terminal/table.js";
import type { ProjectResult } from "./project.js";
import { bestOf, verifiedIn } from "./stop.js";

const REASONS: Record<EventOf<"verdict">["reason"], string> = {
  verified: "The specification is verified",
  stalled: "The specification is not verified, and the last loops brought no new evidence (raise --patience to go on)",
  loops: "The specification is not verified, and the loops are used up (raise --loops to go on)",
  budget: "The specification is not verified, and the budget is spent (raise --budget to go on)",
};

export function renderSnapshot(snapshot: EventOf<"snapshot">, tokens: number): string {
  return `Loop ${snapshot.loop}, ${snapshot.commit.slice(0, 12)}: ${standingOf(snapshot)}; ${whole(tokens)} tokens so far`;
}

export function renderProject({ dir, halt, branch, snapshots, verdict, tokens }: ProjectResult): string {
  const best = bestOf(snapshots);
  const spent = `${counted(snapshots.length, "loop")}, ${counted(tokens, "token")}`;
  const lines = [
    `${verdict && !halt ? REASONS[verdict.reason] : "The specification is not verified yet"}: ${spent}.`,
    best
      ? `Best verified commit: ${best.commit} (loop ${best.loop}: ${standingOf(best)})`
      : "No commit has a verified requirement.",
    branch && `Branch: ${branch}`,
    snapshots.length > 0 && `Plans, QA reports and issues: ${join(dir, "loops")}`,
  ];
  return lines.filter(Boolean).join("\n");
}

/** The `loop` part of an aggregate: the conditions on a benchmark, or the loops of a project. */
export function renderLoop({ loop }: { readonly loop?: LoopFigures | null }): string {
  if (!loop) return "";
  const rows = Object.entries(loop.conditions).flatMap(([name, { loops, tokens, hidden }]) =>
    hidden
      ? [
          [
            name,
            percent(hidden.tests_passed_pct, 1),
            ...[tokens, loops, hidden.regressions, hidden.tests_broken].map(whole),
          ],
        ]
      : [],
  );
  const own = loop.conditions.loop;
  if (!own?.hidden) return renderRounds(own?.episodes.flatMap(({ rounds }) => rounds) ?? []);
  const { verifications, false_verifications, specifications_verified, specifications_falsely_verified } = own.hidden;
  const tests = Object.entries(loop.against).flatMap(([name, { tests_passed, saving, success }]) => [
    [`loop against ${name}:`, "tests passed", `${describeShare(tests_passed)}; a gain is ${tests_passed.verdict}`],
    ["", "solved", describeSuccess(success)],
    ["", "tokens", describeSaving(saving)],
  ]);
  return paragraphs(
    table([["condition", "tests passed", "tokens", "loops", "regressions", "tests broken"], ...rows]),
    table(tests, 3),
    `The hidden tests refute ${whole(false_verifications)} of QA's ${counted(verifications, "verification")}, and ` +
      `${whole(specifications_falsely_verified)} of ${counted(specifications_verified, "verified specification")}. ` +
      `The loop itself caught ${counted(own.regressions_caught, "regression")}.`,
  );
}

function renderRounds(rounds: LoopFigures["conditions"][string]["episodes"][number]["rounds"]): string {
  const rows = rounds.map(({ loop, commit, verified, open, reopened, tokens }) => [
    String(loop),
    commit.slice(0, 12),
    ...[verified, open, reopened, tokens].map(whole),
  ]);
  return rows.length > 0 ? table([["loop", "commit", "verified", "open", "reopened", "tokens"], ...rows], 2) : "";
}

function standingOf(snapshot: EventOf<"snapshot">): string {
  const { issues } = snapshot;
  const gaps = ["reopened", "open"].flatMap((wanted) => {
    const ids = issues.flatMap(({ state }, index) => (state === wanted ? [`R${index + 1}`] : []));
    return ids.length > 0 ? [`${wanted} ${ids.slice(0, 10).join(" ")}${ids.length > 10 ? " ..." : ""}`] : [];
  });
  return [`${verifiedIn(snapshot).length} of ${issues.length} verified`, ...gaps].join(", ");
}
