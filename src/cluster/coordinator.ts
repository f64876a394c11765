import { realpathSync, statSync } from "node:fs";
import { hostname } from "node:os";
import { fingerprint } from "../config/hash.js";
import { genesis } from "../ledger/chain.js";
import { chainOf } from "../ledger/shards.js";
import { type Directory, openDirectory } from "../run/directory.js";
import { reasonToStop } from "../run/halt.js";
import { pendingEpisodes, standingOf } from "../run/pending.js";
import type { Prepared } from "../run/prepare.js";
import { batchOf } from "../run/run.js";
import type { Batch, RunControls, RunResult } from "../run/session.js";
import { witness } from "../run/witness.js";
import type { QueueAddress } from "./address.js";
import { attend } from "./attend.js";
import { Clerk } from "./clerk.js";
import { offerOf } from "./offer.js";
import { openOffice } from "./office.js";
import { timingOf } from "./protocol.js";
import { connect } from "./redis.js";
import { Roster } from "./roster.js";

/** Has workers run the episodes that the run directory still lacks. Only this process writes the ledger. */
export async function coordinate(prepared: Prepared, address: QueueAddress, controls: RunControls): Promise<RunResult> {
  const { onOpen, listen, onProgress, onNote: note = () => {} } = controls;
  const batch = batchOf(prepared);
  const { dir, plan, shard, budget } = batch;
  const timing = timingOf(prepared.settings.lease);
  const client = await connect(address);
  let directory: Directory | undefined;
  try {
    directory = await openDirectory(dir, plan, shard);
    onOpen?.(dir);
    const jobs = pendingEpisodes(directory, batch).map(({ arm, task, repeat }) => ({ arm: arm.name, task, repeat }));
    const standing = standingOf(directory, batch, jobs.length);
    const clerk = new Clerk(directory, { jobs, leaseMs: timing.lease }, (field, by) => {
      standing[field] += by;
      onProgress?.(standing);
    });
    const { see, recorded } = witness(dir, directory.manifest);
    const interrupts = listen?.() ?? {};
    const halt = await attend({
      office: openOffice(client, idOf(directory, batch), offerOf(prepared, batch.concurrency)),
      clerk,
      roster: new Roster({ clerk, see, timing, note }),
      timing,
      address: address.shown,
      abort: interrupts.abort,
      mustStop: () => reasonToStop(interrupts, standing.tokens, budget),
      note,
    }).finally(recorded);
    return { dir, ...standing, halt: clerk.unsettled > 0 ? halt : null };
  } finally {
    directory?.close();
    client.disconnect();
  }
}

/** The same for a command that resumes, and another for any other directory, also one of the same experiment. */
function idOf({ manifest }: Directory, { dir, arms, shard }: Batch): string {
  const chains = arms.map(({ name }) => genesis(manifest, chainOf(name, shard))).sort();
  return fingerprint([hostname(), realpathSync(dir), statSync(dir).ino, chains]).slice(0, 16);
}
