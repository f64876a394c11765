import type { Decision } from "../evidence/decision.js";
import { type Evidence, NATIVE } from "../evidence/evidence.js";
import { verdictOf } from "../evidence/gates/judge.js";
import { GATES } from "../evidence/gates/names.js";
import { counted } from "../evidence/numbers.js";
import type { Run } from "../evidence/run.js";
import { paragraphs, table } from "../terminal/table.js";
import { renderClaim } from "./claims.js";
import { heading } from "./heading.js";
import { strongestSentence } from "./sentence.js";

/** What `hmm gates` prints: the gates and claims that were asked for, and what else bears on them. */
export function renderDecision(decision: Decision): string {
  const { evidence, judgement, required, claims, refusals } = decision;
  const rows = GATES.filter((name) => required.includes(name)).flatMap((name) => {
    const { passed, lines } = judgement.gates[name];
    return lines.map((line, index) => (index === 0 ? [passed ? "pass" : "FAIL", name, line] : ["", "", line]));
  });
  return paragraphs(
    heading(evidence.setting),
    table(rows, 3),
    ...claims.map(renderClaim),
    refusals.map((refusal) => `Refused: ${refusal}`).join("\n"),
    provenance(evidence).join("\n"),
    required.length > 0 ? nextStep(decision) : "",
  );
}

/** What `hmm gates --json` prints. */
export function decisionData({ evidence, judgement, claims, refusals, verdict }: Decision) {
  const { candidate, control, gates } = judgement;
  return {
    passed: verdict === "supported",
    ...verdictOf(judgement),
    candidate,
    control,
    earlier_configurations: evidence.setting.earlier_configurations,
    findings: Object.fromEntries(GATES.map((name) => [name, gates[name].lines])),
    refusals,
    claims: claims.map((claim) => ({ ...claim, sentences: claim.comparisons.map(strongestSentence) })),
  };
}

/** What no gate can judge, but a reader of the verdict should know. */
export function provenance({ run, setting: { earlier_configurations: earlier } }: Evidence): string[] {
  const source = run?.manifest.arms[NATIVE]?.source ?? NATIVE;
  const lines = [
    earlier !== null && `Run before on this test split with this actor: ${counted(earlier, "other configuration")}.`,
    source !== NATIVE && `Here ${NATIVE} is ${source}, not the arm that hmm ships.`,
  ];
  return lines.filter((line) => line !== false);
}

/** The command that adds or resumes the arms that the gates lack. */
export function nextStep({ evidence, judgement: { unfinished } }: Pick<Decision, "evidence" | "judgement">): string {
  const { run, setting } = evidence;
  if (!run || unfinished.length === 0 || setting.expected === 0) return "";
  // The arms of `hmm loop` are its conditions, and `hmm run` can add none.
  if (run.books.get("loop")?.courses.size) return "";
  return `To finish, with the same endpoint as before:\n  ${commandFor(run, unfinished)}`;
}

function commandFor({ dir, manifest }: Run, arms: readonly string[]): string {
  const { benchmark, split, limit, repeats, sandbox } = manifest.experiment;
  const words = [
    ...["hmm", "run", ...(manifest.flags ?? ["--bench", benchmark])],
    ...arms.flatMap((arm) => ["--arm", manifest.arms[arm]?.source ?? arm]),
    ...(split === "test" ? [] : ["--split", split]),
    ...(limit === null ? [] : ["--limit", String(limit)]),
    ...(repeats === 1 ? [] : ["--repeats", String(repeats)]),
    ...(sandbox === "none" ? ["--sandbox", sandbox] : []),
    ...["--out", dir],
  ];
  return words.map((word) => (/^[\w./:@+-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`)).join(" ");
}
