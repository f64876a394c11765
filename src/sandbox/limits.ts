import type { LimitName, Limits } from "./types.js";

const MIB = 2 ** 20;

export const DEFAULT_LIMITS: Limits = {
  cpuSeconds: 10,
  wallSeconds: 10,
  memoryBytes: 2048 * MIB,
  processes: 128,
  outputBytes: 64 * MIB,
  keptBytes: 16_384,
  diskBytes: 256 * MIB,
};

export function describeLimit(name: LimitName, limits: Limits): string {
  return {
    cpu: `the time limit (${limits.cpuSeconds} s of CPU)`,
    wall: `the time limit (${limits.wallSeconds} s of waiting)`,
    memory: `the memory limit (${limits.memoryBytes / MIB} MiB)`,
    processes: `the process limit (${limits.processes})`,
    output: `the output limit (${limits.outputBytes / MIB} MiB)`,
    disk: `the disk limit (${limits.diskBytes / MIB} MiB)`,
  }[name];
}
