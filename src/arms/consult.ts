import { pageTextDialect, pageToolsDialect } from "../actor/dialects/page.js";
import { textDialect } from "../actor/dialects/text.js";
import { toolsDialect } from "../actor/dialects/tools.js";
import type { Ask, Dialect, Reading } from "../actor/dialects/types.js";
import type { ChatRequest, Halt } from "../actor/types.js";
import { fill } from "../config/template.js";
import type { Action } from "../graph/types.js";
import type { HostAdapter } from "./adapter.js";
import { shapeContext } from "./context.js";
import { type Progress, stumbled } from "./progress.js";
import type { ArmSettings, Scene } from "./settings.js";
import type { ArmContext, Ending } from "./types.js";

export interface Decision extends Reading {
  readonly kind: "decision";
  readonly call: number;
  readonly reminder: string | undefined;
}

/** Puts one of the host's requests to the actor: shapes the context, encodes it, pays for it, and reads the reply. */
export async function consult(
  { request, number, progress }: { request: ChatRequest; number: number; progress: Progress },
  settings: ArmSettings,
  { meter, adapter, actor, openEnded }: ArmContext,
): Promise<Decision | Ending | Halt> {
  const syntax = settings.one_call ? "text" : actor.dialect;
  const dialect = dialectFor(syntax, adapter);
  const prompts = settings.prompts[syntax];
  const leaner = adapter.economize?.(request, settings.context, progress) ?? request;
  const shaped = shapeContext(leaner, progress, { economies: settings.context, prompts, adapter });
  const scene: Scene = openEnded ? { system: "", example: [] } : shaped.scene;
  const failed = adapter.page ? stumbled(progress) : progress.failures > 0;
  const think = settings.think === "after_failure" ? failed : undefined;
  const mayStop = !(think ?? actor.thinks);
  const ask: Ask = {
    system: fill(scene.system, { file: adapter.answerFile, ...describeCheck(adapter.check) }),
    example: scene.example,
    form: (actor.grammar && mayStop && scene.grammar) || undefined,
    plan: settings.graph.write ? settings.prompts.plan : null,
    mayStop,
    stopAtPlanEnd: settings.stop.at_plan_end && mayStop,
    closing: progress.check === "passed",
  };
  const purpose = ask.closing ? "close" : failed ? "repair" : "act";
  const reply = await meter(dialect.encode(shaped.request, ask), { request: number, purpose, think });
  if (reply.kind === "overflow") return { kind: "end", outcome: "overflow" };
  if (reply.kind === "halt") return reply;
  const message = adapter.restore?.(reply.message) ?? reply.message;
  const reading = dialect.decode({ ...reply, message }, request, ask);
  // Under a grammar a reply can only go wrong by running to the cap, and no reminder mends that.
  const reminder = reading.malformed && !openEnded && !ask.form ? prompts.reminder : undefined;
  return { kind: "decision", call: reply.call, reminder, ...reading };
}

function dialectFor(syntax: "tools" | "text", adapter: HostAdapter): Dialect {
  if (adapter.page) return syntax === "text" ? pageTextDialect : pageToolsDialect;
  return syntax === "text" ? textDialect(adapter) : toolsDialect;
}

/** The check as a person would type it, and as a node of a graph. */
function describeCheck(check: Action | null): { check: string; check_node: string } {
  if (!check) return { check: "", check_node: "" };
  return { check: String(Object.values(check.args)[0]), check_node: JSON.stringify(check) };
}
