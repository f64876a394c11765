import { relative } from "node:path";
import { loadArm } from "../arms/load.js";
import { hashFile } from "../config/download.js";
import { messageOf, UsageError } from "../config/errors.js";
import { differences } from "../config/objects.js";
import type { Manifest } from "../ledger/manifest.js";

/** One line for each arm, prompt, module or declared host file that no longer is what the run used. */
export async function staleness({ arms, experiment }: Manifest): Promise<string[]> {
  const lines: string[] = [];
  for (const [name, { source, settings }] of Object.entries(arms)) {
    try {
      const changed = differences(settings, (await loadArm(source)).record.settings).map(({ setting }) => setting);
      if (changed.length > 0) lines.push(`the arm ${name} has changed since the run: ${changed.join(", ")}`);
    } catch (error) {
      if (!(error instanceof UsageError)) throw error;
      lines.push(`the arm ${name} no longer loads: ${error.message}`);
    }
  }
  for (const [file, hash] of Object.entries(experiment.host.files)) {
    const now = await hashFile(file).catch(() => null);
    if (now !== hash) lines.push(`the host file ${file} ${now === null ? "is gone" : "has changed since the run"}`);
  }
  return lines;
}

/** The declared files of a user's harness by their path from the working directory, each with its sha256. */
export async function hashHostFiles(files: readonly string[]): Promise<Record<string, string>> {
  const entries = files.map(async (file) => {
    const hash = await hashFile(file).catch((error: unknown) => {
      throw new UsageError(`cannot read the host file ${file}: ${messageOf(error)}`);
    });
    return [relative(".", file), hash] as const;
  });
  return Object.fromEntries(await Promise.all(entries));
}
