import type { Episode } from "../../evidence/book.js";
import { countersOf } from "../../evidence/totals.js";
import type { Manifest } from "../../ledger/manifest.js";
import type { Attempt } from "../../ledger/reader.js";
import { fieldsOf } from "../messages.js";
import { callsOf, costOfSteps, stepsOf } from "../steps.js";
import type { Sources } from "./content.js";
import { atifSteps, failed } from "./steps.js";

/** A settled attempt as ATIF-v1.7. What is undefined here is unknown, and JSON leaves it out. */
export function trajectoryOf(attempt: Attempt, episode: Episode, manifest: Manifest, sources: Sources): object {
  const { arm, task, repeat, events } = attempt;
  const { benchmark, split, actor, host } = manifest.experiment;
  const end = events.find((event) => event.type === "end");
  const recorded = stepsOf(events);
  const [calls, cost] = [callsOf(recorded), costOfSteps(recorded)];
  const tools = fieldsOf(calls[0] && sources.texts(calls[0].body)).tools;
  const steps = atifSteps(recorded, sources);
  const known = (count: number, unknown = 0): number | undefined => (cost.unknown + unknown > 0 ? undefined : count);
  return {
    schema_version: "ATIF-v1.7",
    session_id: `${benchmark}/${arm}/${task}/${repeat}`,
    agent: {
      name: `hmm/${host.name}/${arm}`,
      version: manifest.hmm,
      model_name: actor.model,
      tool_definitions: typeof tools === "string" ? sources.texts(tools) : undefined,
    },
    steps: steps.map((step, index) => ({ step_id: index + 1, ...step })),
    final_metrics: {
      total_prompt_tokens: known(cost.input),
      total_completion_tokens: known(cost.output),
      total_cached_tokens: known(cost.cached, cost.cachedUnknown),
      total_steps: steps.length,
    },
    extra: {
      benchmark,
      split,
      task,
      repeat,
      arm,
      scripted: actor.scripted,
      started_at: events.find((event) => event.type === "start")?.at,
      ms: end?.ms,
      outcome: end?.outcome,
      score: end?.score,
      transcripts: calls.every(({ body }) => sources.texts(body) !== undefined),
      unknown_requests: cost.unknown,
      failed_calls: calls.filter(failed).map(({ call, purpose, bound, reply }) => {
        return { call, purpose, bound, fault: reply?.fault, usage: reply?.usage };
      }),
      abandoned: countersOf(episode.abandoned),
    },
  };
}
