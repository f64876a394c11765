import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { isCodingBenchmark } from "../bench/coding.js";
import { UsageError } from "../config/errors.js";
import { fingerprint } from "../config/hash.js";
import { listen } from "../proxy/wire/server.js";
import { readHost } from "./file.js";
import { playOutside } from "./play.js";
import { findProgram } from "./program.js";
import type { Host } from "./types.js";

/** A real program as the host. It runs inside each task's sandbox, where one socket leads to the episode's arm. */
export function outsideHost(reference: string): Host {
  const host = readHost(reference);
  if (host.command.length === 0) throw new UsageError(`${reference}: "command" is missing`);
  const program = findProgram(host);
  const record = { name: host.name, version: program.version, fingerprint: fingerprint(host.source) };
  const start: Host["start"] = async (benchmark, { sandbox, text }) => {
    if (!isCodingBenchmark(benchmark))
      throw new UsageError(`${host.name} works on code: use --host builtin for ${benchmark.name}`);
    if (text) {
      throw new UsageError(
        `${host.name} needs tool calls: use --host builtin for the text dialect, or for an arm of one call`,
      );
    }
    const folder = mkdtempSync(join(tmpdir(), "hmm-proxy-"));
    // Without a sandbox there is no network of its own, in which a relay could count on a free port.
    const socket = sandbox === "none" ? null : join(folder, "socket");
    const server = await listen(socket ? { path: socket } : { port: 0 }, "actor");
    const stop = (): Promise<void> => server.close().finally(() => rmSync(folder, { recursive: true, force: true }));
    try {
      const stage = await benchmark.start({ sandbox, mounts: program.mounts, sockets: socket ? [socket] : [] });
      return {
        open: (task) => stage.open(task),
        close: () => stage.close().finally(stop),
        play: (environment, openArm, options) =>
          playOutside({ host, program, server, socket }, { environment, openArm }, options),
      };
    } catch (error) {
      await stop();
      throw error;
    }
  };
  return { record, start };
}
