import { join } from "node:path";
import { sha256 } from "../../config/hash.js";
import { episodeKey } from "../../ledger/chain.js";
import { printable } from "../../terminal/text.js";
import type { Study } from "../study.js";
import type { Sources } from "./content.js";
import { trajectoryOf } from "./trajectory.js";

type Write = (path: string, data: string | Uint8Array) => void;

/** Writes a trajectory for each settled episode, and gives their number. Several runs get a folder each. */
export function writeAtif(studies: readonly Study[], write: Write): number {
  const folderFor = uniqueNames();
  let count = 0;
  for (const study of studies) {
    const folder = studies.length > 1 ? folderFor(study.path) : "";
    count += writeRun(study, (path, data) => write(join(folder, path), data));
  }
  return count;
}

function writeRun({ evidence: { run }, attempts, texts }: Study, write: Write): number {
  const nameFor = uniqueNames();
  const images = new Set<string>();
  const saveImage: Sources["saveImage"] = ({ mediaType, base64 }) => {
    const path = `images/${sha256(base64)}.${mediaType.slice("image/".length)}`;
    if (!images.has(path)) write(path, Buffer.from(base64, "base64"));
    images.add(path);
    return path;
  };
  let count = 0;
  for (const attempt of attempts) {
    const episode = run?.books.get(attempt.arm)?.episodes.get(episodeKey(attempt));
    if (!run || !episode || attempt.events.at(-1)?.type !== "end") continue;
    const trajectory = trajectoryOf(attempt, episode, run.manifest, { texts, saveImage });
    const name = nameFor(`${attempt.arm}-${attempt.task}-${attempt.repeat}`);
    write(`${name}.json`, `${printable(JSON.stringify(trajectory, null, 2))}\n`);
    count++;
  }
  return count;
}

/** Task ids are users' text. Each becomes a plain file name of its own, also where case is ignored. */
function uniqueNames(): (text: string) => string {
  const taken = new Set<string>();
  return (text) => {
    const simple =
      text
        .replace(/[^\w-]+/g, "_")
        .replace(/^_/, "")
        .slice(0, 120) || "run";
    let name = simple;
    for (let number = 2; taken.has(name.toLowerCase()); number++) name = `${simple}.${number}`;
    taken.add(name.toLowerCase());
    return name;
  };
}
