import { UsageError } from "../config/errors.js";
import { runBuiltin } from "./builtin.js";
import type { Host } from "./types.js";

const BUILTIN: Host = {
  record: { name: "builtin" },
  start: async (benchmark, options) => ({
    ...(await benchmark.start(options)),
    play: (environment, openArm, rig) => runBuiltin(environment, openArm(environment.adapter), rig),
  }),
};

export async function loadHost(reference: string): Promise<Host> {
  if (reference === "builtin") return BUILTIN;
  throw new UsageError(`unknown host "${reference}": the only one is builtin`);
}
