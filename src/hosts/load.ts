import { existsSync } from "node:fs";
import { UsageError } from "../config/errors.js";
import { shippedNames } from "../config/yaml.js";
import { runBuiltin } from "./builtin.js";
import type { Host, StartedHost } from "./types.js";

const play: StartedHost["play"] = (environment, openArm, rig) =>
  runBuiltin(environment, openArm(environment.adapter), rig);

const BUILTIN: Host = {
  record: { name: "builtin" },
  attach: async () => ({ needs: {}, play, close: async () => {} }),
  start: async (benchmark, options) => ({ ...(await benchmark.start(options)), play }),
};

/** `reference` is "builtin", the name of a shipped host, or the path of a host's file. */
export async function loadHost(reference: string): Promise<Host> {
  if (reference === "builtin") return BUILTIN;
  const names = ["builtin", ...shippedNames("hosts")];
  if (names.includes(reference) || existsSync(reference)) return (await import("./outside.js")).outsideHost(reference);
  throw new UsageError(`unknown host "${reference}": give a host's file, or one of ${names.join(", ")}`);
}
