import type { Answered, Halt } from "../actor/types.js";
import type { Manifest } from "../ledger/manifest.js";
import { amend } from "./directory.js";
import { rememberConfigurations } from "./history.js";

export interface Witness {
  /** Objects if the server names another model than the one that the directory's evidence came from. */
  see(server: Answered["server"]): Halt | null;
  /** Resolves when run.json has what the server told. */
  recorded(): Promise<unknown>;
}

/** Keeps track of who really answers. The address may change between two commands; the model behind it may not. */
export function witness(dir: string, manifest: Manifest): Witness {
  let known = manifest.server;
  let recording: Promise<unknown> | null = null;
  const record = async (server: Answered["server"]): Promise<unknown> => {
    rememberConfigurations(manifest.experiment, manifest.arms);
    return amend(dir, async (stored) => ({ ...(stored ?? manifest), server: stored?.server ?? server }));
  };
  return {
    see(server) {
      known ??= server;
      if (!recording) {
        recording = record(server);
        // A failure is reported by `recorded`, after the episodes under way have finished.
        recording.catch(() => {});
      }
      if (!known.model || !server.model || known.model === server.model) return null;
      const reason = `the server now answers as ${server.model}, but ${dir} was run on ${known.model}`;
      return { kind: "halt", reason: `${reason}: serve that model, or use another --out`, wrongSetup: true };
    },
    recorded: async () => recording,
  };
}
