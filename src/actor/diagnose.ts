import { existsSync } from "node:fs";
import { UsageError } from "../config/errors.js";
import type { Finding } from "../config/finding.js";
import { ggufPath } from "./embedded/cache.js";
import { loadLlama } from "./embedded/library.js";
import type { Weights } from "./embedded/weights.js";
import { diagnoseEndpoint } from "./endpoint/diagnose.js";
import type { Profile } from "./profile.js";
import { requireSight } from "./sight.js";

/** Makes up to four calls, with short replies, to an endpoint. For an embedded actor, it downloads nothing and loads no model. */
export async function diagnoseActor(profile: Profile, { screenshots = false } = {}): Promise<Finding[]> {
  const { source } = profile;
  if (screenshots) await requireSight(profile);
  if (source.kind === "endpoint") return diagnoseEndpoint(source, profile, screenshots);
  return [await library(), weights(source)];
}

async function library(): Promise<Finding> {
  try {
    const llama = await loadLlama();
    const detail = `llama.cpp ${llama.llamaCppRelease.release}, on ${llama.gpu || `${llama.maxThreads} CPU threads`}`;
    await llama.dispose();
    return { name: "actor", status: "ok", detail };
  } catch (error) {
    if (error instanceof UsageError) return { name: "actor", status: "fail", detail: error.message };
    throw error;
  }
}

function weights(source: Weights): Finding {
  const name = "weights";
  if (existsSync(ggufPath(source))) return { name, status: "ok", detail: `${source.name} is on disk` };
  if (source.kind !== "hub") return { name, status: "ok", detail: `the first run will convert ${source.name}` };
  return {
    name,
    status: "warn",
    detail: `the first run will download ${source.name}${source.size ? ` (${source.size})` : ""}`,
    fix: "let it, or choose another actor with --actor or --base-url",
  };
}
