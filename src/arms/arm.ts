import { actionOf } from "../actor/dialects/calls.js";
import type { ChatRequest } from "../actor/types.js";
import { bind } from "../graph/build.js";
import { applicable } from "./applicable.js";
import { consult } from "./consult.js";
import { variables } from "./context.js";
import { watchForCircles } from "./pages.js";
import { advance, repeats, START } from "./progress.js";
import { Reuse } from "./reuse.js";
import { selector } from "./selector.js";
import type { ArmSettings } from "./settings.js";
import { Steps } from "./steps.js";
import type { Arm, ArmContext, Ending, Step } from "./types.js";

/** Every shipped arm is this function under other settings. A request is answered by the first part that can. */
export function openArm(given: ArmSettings, context: ArmContext): Arm {
  const settings = applicable(given, context);
  const { journal, adapter, meter, actor } = context;
  const steps = new Steps(journal, adapter);
  const reuse = new Reuse(settings.graph, journal, steps);
  const { page } = adapter;
  const circles = page && watchForCircles(page);
  page?.calibrate({ scale: settings.context.image_scale, units: actor.coordinates ?? "pixels" });
  let progress = START;
  let number = 0;

  async function fromGraph(request: ChatRequest): Promise<Step | null> {
    const select = selector(meter, number, settings.prompts.select, variables(request, progress, settings.context));
    const step = await reuse.answer({ request: number, tools: request.tools, latest: progress.latest }, select);
    if (step?.kind !== "reply" || !settings.graph.call_anyway) return step;
    const unused = await consult({ request, number, progress }, settings, context);
    return unused.kind === "decision" ? step : unused;
  }

  function fromHarness({ tools, messages }: ChatRequest): Step | null {
    if (!settings.fuse || !adapter.check || messages.at(-1)?.role !== "tool") return null;
    const wrote = progress.latest?.effect.kind === "write" && progress.latest.receipt.exit === 0;
    if (!wrote && progress.check !== "passed") return null;
    const check = wrote ? steps.releaseOne(adapter.check, tools) : null;
    journal.record({ type: "supplied", request: number, by: "harness", action: check?.numbers[0] ?? null });
    return check ? { kind: "reply", message: check.message } : { kind: "end", outcome: "done" };
  }

  function fromLimits(): Ending | null {
    if (settings.one_call && number > 1) return { kind: "end", outcome: "done" };
    const spent = progress.check === "failed" && progress.failures > (settings.stop.repairs ?? Infinity);
    return spent ? { kind: "end", outcome: "repair_budget" } : null;
  }

  async function fromActor(request: ChatRequest): Promise<Step> {
    const decision = await consult({ request, number, progress }, settings, context);
    if (decision.kind !== "decision") return decision;
    const { call, drafts, dropped, malformed, reminder } = decision;
    const { message, numbers } = steps.release(decision.message, request.tools);
    journal.record({ type: "decision", call, actions: numbers, malformed });
    const actions = message.tool_calls?.map(actionOf) ?? [];
    if (settings.stop.on_repeat && (circles?.(actions) ?? repeats(progress, actions, adapter))) {
      return { kind: "end", outcome: "repeated" };
    }
    for (const reason of dropped) journal.record({ type: "graph_dropped", call, reason });
    const root = numbers.at(-1);
    const nodes = page ? bind(drafts, page.shown(), actor.coordinates) : drafts;
    if (root !== undefined && nodes.length > 0) reuse.adopt(nodes, { call, root }, request);
    return { kind: "reply", message, malformed, reminder };
  }

  return {
    async next(request) {
      number++;
      return (await fromGraph(request)) ?? fromHarness(request) ?? fromLimits() ?? fromActor(request);
    },
    observe(id, receipt) {
      const completed = steps.complete(id, receipt);
      if (!completed) return;
      progress = advance(progress, completed);
      reuse.observe(completed);
    },
  };
}
