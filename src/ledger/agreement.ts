import { UsageError } from "../config/errors.js";
import { brief, differences } from "../config/objects.js";
import { firstDifference } from "./difference.js";
import type { Manifest } from "./manifest.js";

interface Part {
  readonly dir: string;
  readonly manifest: Manifest;
}

/**
 * The run.json of shards that are of one experiment. A part may be the first to have an arm, prices or word from the
 * server, so each is held against all before it.
 */
export function agreedManifest([first, ...others]: readonly Part[]): Manifest {
  if (!first) throw new UsageError("no shard was named");
  const witnesses = [first];
  let agreed = first.manifest;
  for (const part of others) {
    for (const witness of witnesses) checkMatch(witness, part);
    const { arms, prices, server, earlier_configurations: earlier } = part.manifest;
    const next = {
      ...agreed,
      arms: { ...arms, ...agreed.arms },
      prices: agreed.prices ?? prices,
      server: agreed.server?.model ? agreed.server : (server ?? agreed.server),
    };
    if (differences(agreed, next).length > 0) witnesses.push(part);
    agreed = (earlier ?? 0) > (next.earlier_configurations ?? 0) ? { ...next, earlier_configurations: earlier } : next;
  }
  return agreed;
}

function checkMatch({ dir: here, manifest: left }: Part, { dir: there, manifest: right }: Part): void {
  const [one, other] = [left, right].map(({ hmm, prices, server }) => ({
    hmm,
    prices,
    server: { model: server?.model },
  }));
  const change =
    firstDifference(left, right, Object.keys(left.arms)) ??
    differences(one, other).find((it) => it.left != null && it.right != null);
  if (!change) return;
  throw new UsageError(
    `the shards do not match: ${change.setting} is ${brief(change.left)} in ${here}, and ${brief(change.right)} in ${there}`,
  );
}
