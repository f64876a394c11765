import { unzipSync } from "fflate";
import { parse } from "yaml";
import { readText } from "../../config/files.js";
import { packaged } from "../../config/paths.js";
import { DATASETS, datasetBytes } from "../data.js";
import { givenPartition, type Member, type SplitName } from "../partition.js";
import type { Benchmark } from "../types.js";
import { startPages } from "./stage.js";
import type { Observe } from "./tools.js";

const SEEDS = [0, 1, 2, 3];
/** With four instances each, the published 32/32/96. */
const FAMILIES = { train: 8, validation: 8, test: 24 };

export function loadMiniwob(
  name: "miniwob" | "miniwob-all",
  { observe = "screenshot", browser }: { readonly observe?: Observe; readonly browser?: string },
): Benchmark {
  return {
    name,
    dataSha256: DATASETS.miniwob.sha256,
    protocol: { observe, partition: "listed" },
    partition: givenPartition(instances(name === "miniwob-all"), ({ split }) => split),
    limits: { steps: 15, seconds: 180 },
    start: async ({ sandbox }) =>
      startPages(await officialPages(), { observe, browser, sandboxed: sandbox !== "none", patienceMs: 30_000 }),
  };
}

/** Reads files straight from the pinned wheel. */
export async function officialPages(): Promise<(path: string) => Uint8Array | undefined> {
  const wheel = await datasetBytes(DATASETS.miniwob);
  return (path) => Object.values(unzipSync(wheel, { filter: ({ name }) => name === `miniwob/html${path}` }))[0];
}

function instances(all: boolean): (Member & { split: SplitName })[] {
  const list: Record<SplitName, Record<string, string[]>> = parse(readText(packaged("datasets", "miniwob.yaml")));
  return (["train", "validation", "test"] as const).flatMap((split) =>
    Object.entries(list[split])
      .slice(0, all ? undefined : FAMILIES[split])
      .flatMap(([family, pages]) =>
        SEEDS.flatMap((seed) =>
          pages
            .filter((_, index) => all || index === seed % pages.length)
            .map((page) => ({ id: `miniwob/${page}/${seed}`, family, split })),
        ),
      ),
  );
}
