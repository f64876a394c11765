import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { isCodingBenchmark } from "../bench/coding.js";
import { UsageError } from "../config/errors.js";
import { fingerprint } from "../config/hash.js";
import { listen } from "../wire/server.js";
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
  const attach: Host["attach"] = async ({ sandbox, text }) => {
    if (text) {
      throw new UsageError(
        `${host.name} needs tool calls: use --host builtin for the text dialect, or for an arm of one call`,
      );
    }
    const folder = mkdtempSync(join(tmpdir(), "hmm-proxy-"));
    // Without a sandbox there is no network of its own, in which a relay could count on a free port.
    const socket = sandbox === "none" ? null : join(folder, "socket");
    const server = await listen(socket ? { path: socket } : { port: 0 }, "actor");
    return {
      needs: { mounts: program.mounts, sockets: socket ? [socket] : [] },
      play: (environment, openArm, options) =>
        playOutside({ host, program, server, socket }, { environment, openArm }, options),
      close: () => server.close().finally(() => rmSync(folder, { recursive: true, force: true })),
    };
  };
  const start: Host["start"] = async (benchmark, options) => {
    if (!isCodingBenchmark(benchmark))
      throw new UsageError(`${host.name} works on code: use --host builtin for ${benchmark.name}`);
    const { needs, play, close } = await attach(options);
    try {
      const stage = await benchmark.start({ sandbox: options.sandbox, ...needs });
      return { open: (task) => stage.open(task), close: () => stage.close().finally(close), play };
    } catch (error) {
      await close();
      throw error;
    }
  };
  return { record, attach, start };
}
