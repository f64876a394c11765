import type { MeterOptions } from "../actor/meter.js";
import type { Halt } from "../actor/types.js";
import type { LoadedArm } from "../arms/load.js";
import type { Limits } from "../bench/limits.js";
import type { Environment } from "../bench/types.js";
import type { AttachedHost } from "../hosts/types.js";
import type { EventOf, Grade } from "../ledger/events.js";
import type { Interrupts } from "../run/halt.js";
import type { Diary } from "./diary.js";
import type { Repository } from "./repository.js";
import type { Bounds } from "./stop.js";
import type { Workshop } from "./workshop.js";

export type Role = EventOf<"turn">["role"];

/** What is being built: a user's project, or one task of a benchmark. */
export interface Subject {
  readonly spec: string;
  readonly requirements: readonly string[];
  /** The one file that the work goes into, where there is one. A prompt can show it. */
  readonly file: string | null;
  readonly repository: Repository;
  readonly branch: string;
  /** The folder for each loop's plan, report and issues. */
  readonly notes: string;
  /** The commit to start from. */
  base(): Promise<string>;
  /** A benchmark's own environment, in which the Developer works as in any other run. */
  environment?(): Promise<Environment>;
  /** The hidden tests. They are run only after the last turn. */
  grade?(snapshots: readonly EventOf<"snapshot">[]): Promise<Grade[]>;
}

/** What all the episodes of a command have in common. */
export interface Rig extends Omit<MeterOptions, "journal">, Pick<Interrupts, "drain"> {
  readonly arm: LoadedArm;
  readonly host: AttachedHost;
  readonly limits: Limits;
  readonly workshop: Workshop;
  objection(): Halt | null;
}

export interface Episode {
  readonly subject: Subject;
  readonly diary: Diary;
  readonly bounds: Bounds;
  /** No call starts once the episode has cost this much, even in the middle of a turn. */
  readonly ceiling: number;
  onSnapshot?(snapshot: EventOf<"snapshot">): void;
}
