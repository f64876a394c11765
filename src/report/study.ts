import { existsSync } from "node:fs";
import { join } from "node:path";
import { UsageError } from "../config/errors.js";
import { type Aggregate, aggregateOf } from "../evidence/aggregate.js";
import { CANDIDATE, type Evidence, evidenceOf, readEvidence } from "../evidence/evidence.js";
import { type Judgement, judge } from "../evidence/gates/judge.js";
import { readRun } from "../evidence/run.js";
import type { Lineage } from "../improve/lineage.js";
import { hasManifest } from "../ledger/manifest.js";
import type { Attempt } from "../ledger/reader.js";
import { readTranscript } from "../ledger/transcripts.js";
import { readLineage } from "./lineage-file.js";
import type { Texts } from "./messages.js";

/** All that a report draws on, for one path. */
export interface Study {
  /** As the user gave it. For a search, `evidence` is one of the runs inside. */
  readonly path: string;
  readonly evidence: Evidence;
  readonly judgement: Judgement;
  readonly aggregate: Aggregate;
  readonly lineage: Lineage | null;
  /** Empty unless they were asked for. */
  readonly attempts: readonly Attempt[];
  readonly texts: Texts;
  /** The directory has no transcripts. */
  readonly textless: boolean;
  /** The texts that were asked for and no longer match their hashes. */
  readonly altered: ReadonlySet<string>;
}

/** `path` is a run directory, a search directory or an aggregate file. */
export async function readStudy(path: string, wanted: { candidate?: string; attempts: boolean }): Promise<Study> {
  const lineage = readLineage(join(path, "lineage.json"));
  const dir = runIn(path, lineage);
  const attempts: Attempt[] = [];
  const inspect = (attempt: Attempt): null => {
    if (wanted.attempts) attempts.push(attempt);
    return null;
  };
  const evidence = dir ? evidenceOf(await readRun(dir, { texts: () => null, inspect })) : await readEvidence(path);
  const judgement = judge(evidence, wanted.candidate ?? candidateIn(evidence));
  const textless = !existsSync(join(evidence.path, "transcripts"));
  const altered = new Set<string>();
  const texts: Texts = (hash) => {
    const transcript = textless ? null : readTranscript(evidence.path, hash);
    if (transcript?.kind === "altered") altered.add(hash);
    return transcript?.kind === "found" ? transcript.value : undefined;
  };
  const aggregate = aggregateOf(evidence, judgement);
  return { path, evidence, judgement, aggregate, lineage, attempts, texts, textless, altered };
}

/** A search stands for its final selection or, if it had no finalist, for its race on train. */
function runIn(path: string, lineage: Lineage | null): string | undefined {
  if (lineage) return [join(path, "validation"), join(path, "train")].find(hasManifest);
  if (hasManifest(path)) return path;
  if (!hasManifest(join(path, "proposer"))) return undefined;
  throw new UsageError(`${path} is a search that has not finished: resume it, or name ${join(path, "train")}`);
}

/** Where chisel is absent, the one arm that names a control takes its place: a frozen arm, say. */
function candidateIn({ run, arms }: Evidence): string {
  const [only, ...others] = Object.entries(run?.manifest.arms ?? {}).filter(([, { control }]) => control !== null);
  return only && others.length === 0 && !arms.has(CANDIDATE) ? only[0] : CANDIDATE;
}
