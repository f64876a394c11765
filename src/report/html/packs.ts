import { gzipSync } from "node:zlib";
import type { Attempt } from "../../ledger/reader.js";
import type { TaskRow } from "../differ.js";
import type { Texts } from "../messages.js";
import { stepsOf } from "../steps.js";
import type { Pack, Played } from "./data.js";

const HASH = /^[0-9a-f]{64}$/;
/** The default level is slower, and saves only a few percent. */
const LEVEL = 3;

/** A pack for each row, gzipped and in base64, so that the page unpacks only the task that is opened. */
export function packsOf(rows: readonly TaskRow[], attempts: readonly Attempt[], read: Texts): string[] {
  const byTask = new Map(rows.map(({ task }): [string, Played[]] => [task, []]));
  for (const attempt of attempts) byTask.get(attempt.task)?.push(playedOf(attempt));
  /** The packs that hold a text and all that it names. */
  const homes = new Map<string, number[]>();
  return [...byTask.values()].map((played, index) => {
    const texts: Record<string, unknown> = {};
    const packsFor = (value: unknown): number[] => [...new Set(hashesIn(value).flatMap(place))];
    const place = (hash: string): number[] => {
      if (!homes.has(hash)) {
        texts[hash] = read(hash);
        homes.set(hash, texts[hash] === undefined ? [] : [index, ...packsFor(texts[hash])]);
      }
      return homes.get(hash) ?? [];
    };
    const pack: Pack = { attempts: played, needs: packsFor(played).filter((other) => other !== index), texts };
    return gzipSync(JSON.stringify(pack), { level: LEVEL }).toString("base64");
  });
}

/** Steps name requests by hash, requests name messages, and messages name images. */
function hashesIn(value: unknown, found: string[] = []): string[] {
  if (typeof value === "string" && HASH.test(value)) found.push(value);
  else if (typeof value === "object" && value !== null)
    for (const inner of Object.values(value)) hashesIn(inner, found);
  return found;
}

function playedOf({ arm, repeat, attempt, events }: Attempt): Played {
  const last = events.at(-1);
  return { arm, repeat, attempt, end: last?.type === "end" ? last : null, steps: stepsOf(events) };
}
