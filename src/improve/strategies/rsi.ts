import { valueAt } from "../edit.js";
import { askForText, PROMPTS } from "../proposer.js";
import type { Brief, Edit, Strategy } from "../types.js";

const SCENES = ["first", "repair", "next", "failed", "close"];

/** Recursive self-improvement: fewer tokens at unchanged quality, from the arm's own settings and an optimizer model. */
export const rsi: Strategy = {
  goal: "tokens",
  async propose(brief) {
    const [first, rest] = [economies(brief), cuts(brief)];
    return [...first.slice(0, 5), ...(await rewrites(brief)), ...rest, ...first.slice(5)];
  },
};

/** One step towards thrift in each typed setting that can matter here. */
function economies({ incumbent: { settings }, situation }: Brief): Edit[] {
  const { context, stop, prompts } = settings;
  const has = (scene: "repair" | "close"): boolean => Boolean(prompts.tools[scene] && prompts.text[scene]);
  const code = !situation.page;
  const steps: [string, unknown, boolean][] = [
    ["context.latest_only", true, code],
    ["context.drop_reasoning", true, true],
    ["stop.on_repeat", true, true],
    ["context.minimal_close", true, code && has("close")],
    ["context.fresh_repair", true, code && has("repair")],
    ["stop.at_plan_end", true, code && settings.graph.write && situation.prompts.endsWith(".text")],
    ["stop.repairs", Math.max(0, (stop.repairs ?? 3) - 1), code],
    ["context.output_cap", Math.max(100, Math.floor((context.output_cap ?? 8000) / 4)), code],
    ["think", "after_failure", situation.canStopThinking],
    ["context.short_tools", true, situation.outsideHost],
    ["context.few_tools", true, situation.outsideHost],
    ["context.own_system", true, situation.outsideHost],
    ["context.brief_history", true, situation.page],
    ["context.reason_after_failure", true, situation.page],
    ["context.image_scale", Math.max(1, context.image_scale - 1), situation.page],
  ];
  return steps
    .filter(([key, value, matters]) => matters && valueAt(settings, key) !== value)
    .map(([key, value]) => ({ set: { [key]: value }, why: "A thriftier value of a setting.", tasks: [] }));
}

/** Prompts without their example, their second half or their system text, the largest cut first. */
function cuts({ incumbent: { settings }, situation }: Brief): Edit[] {
  const options = SCENES.flatMap((scene): [string, unknown][] => {
    const key = `${situation.prompts}.${scene}`;
    const sentences = String(valueAt(settings, `${key}.system`) ?? "").split(/(?<=[.!?])\s+/);
    const half = sentences.slice(0, Math.ceil(sentences.length / 2)).join(" ");
    const shorter: [string, unknown][] = [
      [`${key}.system`, half],
      [`${key}.system`, ""],
    ];
    const unsent = situation.underGrammar && valueAt(settings, `${key}.grammar`);
    return unsent ? shorter : [[`${key}.example`, []], ...shorter];
  });
  const saving = ([key, value]: [string, unknown]): number =>
    String(valueAt(settings, key) ?? "").length - String(value).length;
  return options
    .filter((option) => saving(option) > 1)
    .sort((a, b) => saving(b) - saving(a))
    .map(([key, value]) => ({ set: { [key]: value }, why: "A prompt with a part left out.", tasks: [] }));
}

async function rewrites(brief: Brief): Promise<Edit[]> {
  const cases = brief.cases.toSorted((a, b) => b.tokens - a.tokens).slice(0, 3);
  const settings = SCENES.map((scene) => `${brief.situation.prompts}.${scene}.system`);
  const edits: Edit[] = [];
  for (const setting of settings.filter((key) => valueAt(brief.incumbent.settings, key)).slice(0, 2)) {
    const answer = await askForText(brief, { prompt: PROMPTS.shorten, setting, cases });
    if (answer) edits.push({ set: { [setting]: answer.text }, why: "The optimizer's rewrite.", tasks: answer.tasks });
  }
  return edits;
}
