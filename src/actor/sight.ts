import { UsageError } from "../config/errors.js";
import type { Profile } from "./profile.js";

export const OBSERVE_TEXT = "add --observe text, or serve a model that can see";

/** Refuses an actor that its profile calls blind or, with `askServer`, its server. It makes no model call. */
export async function requireSight({ model, vision, source }: Profile, { askServer = true } = {}): Promise<void> {
  const asked = vision && askServer && source.kind === "endpoint";
  const blind = asked ? await (await import("./endpoint/modalities.js")).isBlind(source, model) : !vision;
  if (blind) throw new UsageError(`${model} cannot see screenshots: ${OBSERVE_TEXT}`);
}
