import { fill } from "../../config/template.js";
import { valueAt } from "../edit.js";
import { askForText, describeCase, PROMPTS } from "../proposer.js";
import type { Brief, Case, Edit, Strategy } from "../types.js";

/** Closed vocabularies, since a small model's free labels never match. Parts are in the order of their urgency. */
const PARTS = ["root_cause", "contributor", "unknown", "friction", "recovered_friction"];
const MECHANISMS = [
  "misread_task",
  "wrong_interface",
  "logic_error",
  "edge_case",
  "ignored_feedback",
  "gave_up",
  "bad_syntax",
  "other",
];
const PROPOSALS = 4;

interface Weakness {
  readonly name: string;
  readonly part: string;
  readonly cases: Case[];
}

/** Self-Harness: more tasks solved, with the actor mining its own weaknesses and mending one surface for each. */
export const selfHarness: Strategy = {
  goal: "success",
  async propose(brief) {
    const weaknesses = await mine(brief);
    const surfaces = ["first.system", "repair.user", "failed.system", "repair.system", "next.system", "reminder"]
      .map((surface) => `${brief.situation.prompts}.${surface}`)
      .filter((setting) => valueAt(brief.incumbent.settings, setting) !== undefined);
    const keep = brief.cases.flatMap(({ task, solved }) => (solved ? [task] : [])).join(", ") || "none yet";
    // Each weakness gets the first prompt before any gets another surface, since every episode passes through that one.
    const aims = surfaces.flatMap((setting) =>
      weaknesses.slice(0, PROPOSALS - 1).map((weakness) => ({ setting, weakness })),
    );
    const edits: Edit[] = [];
    for (const {
      setting,
      weakness: { name, cases },
    } of aims.slice(0, PROPOSALS)) {
      const question = { prompt: PROMPTS.strengthen, setting, cases: cases.slice(0, 5), weakness: name, keep };
      const answer = await askForText(brief, question);
      const text = `${valueAt(brief.incumbent.settings, setting)}\n${answer?.text}`.trim();
      if (answer) edits.push({ set: { [setting]: text }, why: `Aimed at ${name}.`, tasks: answer.tasks });
    }
    return [...edits, ...looserLimits(brief)];
  },
};

/** Clusters failures, and successes that cost over twice the median, on their exact three labels. */
async function mine({ cases, ask }: Brief): Promise<Weakness[]> {
  const median = cases.map(({ tokens }) => tokens).sort((a, b) => a - b)[cases.length >> 1] ?? 0;
  const clusters = new Map<string, Weakness>();
  for (const found of cases.filter(({ solved, tokens }) => !solved || tokens > 2 * median)) {
    const values = { case: describeCase(found), parts: PARTS.join(", "), mechanisms: MECHANISMS.join(", ") };
    const reply = (await ask(fill(PROMPTS.label, values))).toLowerCase().replace(/[\s-]+/g, "_");
    // The longest match, or `friction` would stand for `recovered_friction` too.
    const part = PARTS.findLast((label) => reply.includes(label)) ?? "unknown";
    const name = [found.verdict, part, MECHANISMS.find((label) => reply.includes(label)) ?? "other"].join(", ");
    clusters.set(name, { name, part, cases: [...(clusters.get(name)?.cases ?? []), found] });
  }
  const urgency = ({ part }: Weakness): number => PARTS.indexOf(part);
  return [...clusters.values()].sort((a, b) => urgency(a) - urgency(b) || b.cases.length - a.cases.length);
}

/** Where one of the arm's own limits ended failures, the edit is plain without a model. */
function looserLimits({ incumbent: { settings }, cases, situation }: Brief): Edit[] {
  const remedies: [string, string, unknown][] = [
    ["repair_budget", "stop.repairs", (settings.stop.repairs ?? 0) + 2],
    [
      "repeated",
      "context.fresh_repair",
      !settings.context.fresh_repair && valueAt(settings, `${situation.prompts}.repair`) !== undefined,
    ],
    ["check_failed", "context.few_tools", situation.outsideHost ? false : settings.context.few_tools],
  ];
  return remedies.flatMap(([verdict, key, value]) => {
    const tasks = cases.flatMap((found) => (found.verdict === verdict ? [found.task] : []));
    const applies = tasks.length > 0 && valueAt(settings, key) !== value;
    return applies ? [{ set: { [key]: value }, why: `${tasks.length} episodes ended as ${verdict}.`, tasks }] : [];
  });
}
