import { UsageError } from "../config/errors.js";
import { OBSERVE_TEXT } from "./content.js";
import type { Profile } from "./profile.js";

/** Refuses an actor that its profile calls blind or, with `askServer`, its server. It makes no model call. */
export async function requireSight(profile: Profile, { askServer = true } = {}): Promise<void> {
  const blind = !profile.vision || (askServer && (await serverSaysBlind(profile)));
  if (blind) throw new UsageError(`${profile.model} cannot see screenshots: ${OBSERVE_TEXT}`);
}

async function serverSaysBlind({ source, model }: Profile): Promise<boolean> {
  if (source.kind !== "endpoint") return false;
  const { isBlind } = await import("./endpoint/modalities.js");
  return isBlind(source, model);
}
