import { existsSync } from "node:fs";
import { join } from "node:path";
import { messageOf } from "../config/errors.js";
import { readJson } from "../config/files.js";
import { brief, type Difference, differences } from "../config/objects.js";
import { chainFile } from "../ledger/reader.js";
import { AGGREGATE_FILE, aggregateOf } from "./aggregate.js";
import { auditTranscripts } from "./audit/transcripts.js";
import { type Evidence, evidenceOf } from "./evidence.js";
import { counted, sum, whole } from "./numbers.js";
import { type Fault, readRun } from "./run.js";

export interface Verification {
  readonly passed: boolean;
  /** The first fault of each file. */
  readonly faults: readonly Fault[];
  readonly checked: Record<"lines" | "calls" | "certificates" | "transcripts", number>;
  readonly unchecked: readonly string[];
}

/** Audits a run directory, offline, and changes nothing in it. */
export async function verify(dir: string): Promise<Verification> {
  const transcripts = auditTranscripts(dir);
  const run = await readRun(dir, transcripts);
  const evidence = evidenceOf(run);
  const aggregated = existsSync(join(dir, AGGREGATE_FILE));
  // An aggregate cannot match a ledger that is itself at fault, and saying so would only hide the cause.
  const reason = aggregated && run.faults.length === 0 ? auditAggregate(evidence) : null;
  const faults = reason ? [{ file: AGGREGATE_FILE, line: null, reason }] : run.faults;
  const arms = [...evidence.arms.values()];
  const unchecked = [
    transcripts.missing.size > 0 &&
      `${counted(transcripts.missing.size, "text")} missing from transcripts/, and with them whether ` +
        "guards on output and pages held and whether substituted arguments were free of placeholders",
    !aggregated && `${AGGREGATE_FILE}, which is not there: \`hmm aggregate\` writes it`,
    ...run.chains.map(({ chain, torn }) => torn && `the last line of ${chainFile(chain)}, which is cut short`),
    ...[...evidence.arms].map(
      ([name, { settled, expected }]) =>
        settled < expected &&
        `${whole(expected - settled)} of ${name}'s ${counted(expected, "episode")}, not settled in the ledger`,
    ),
  ];
  return {
    passed: faults.length === 0,
    faults,
    checked: {
      lines: sum(run.chains, ({ lines }) => lines),
      calls: sum(arms, (arm) => arm.totals.physical_provider_attempts + arm.abandoned.physical_provider_attempts),
      certificates: sum(arms, (arm) => arm.certified_substitutions),
      transcripts: transcripts.found.size,
    },
    unchecked: unchecked.filter((item) => item !== false),
  };
}

function auditAggregate(evidence: Evidence): string | null {
  let stored: unknown;
  try {
    stored = readJson(join(evidence.path, AGGREGATE_FILE));
  } catch (error) {
    return messageOf(error);
  }
  const found = differences(stored, aggregateOf(evidence));
  // Where a chain ends explains every other difference, so it is named first.
  const first = found.find(({ setting }) => setting.startsWith("ledger.")) ?? found[0];
  if (!first) return null;
  const { setting, left, right } = (Array.isArray(first.left) && Array.isArray(first.right) && inList(first)) || first;
  return `"${setting}" is ${brief(left)}, and the ledger gives ${brief(right)} (\`hmm aggregate\` writes it afresh)`;
}

function inList({ setting, left, right }: Difference): Difference | undefined {
  return differences(Object.assign({}, left), Object.assign({}, right), [setting])[0];
}
