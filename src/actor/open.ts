import type { Profile } from "./profile.js";
import type { OpenActor } from "./types.js";

/** An embedded actor downloads, converts and loads its model here. An endpoint is not contacted until a call. */
export async function openActor(profile: Profile): Promise<OpenActor> {
  const { source } = profile;
  if (source.kind === "endpoint") return (await import("./endpoint/client.js")).openEndpoint(source, profile);
  return (await import("./embedded/actor.js")).openEmbedded(source, profile);
}
