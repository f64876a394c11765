import type { Difference } from "../config/objects.js";
import type { Contrast } from "./contrast.js";
import { valueAt } from "./edit.js";
import type { Searched, Selection } from "./search.js";
import type { Strategy, Version } from "./types.js";

type Evidence = Pick<Contrast, "tasks" | "tokens" | "fixed" | "broke">;

/** The content of lineage.json. Versions are named as their files in versions/ are. */
export interface Lineage {
  readonly strategy: string;
  readonly goal: Strategy["goal"];
  readonly original: string;
  readonly finalist: string;
  readonly improved: boolean;
  readonly ending: string;
  /** C_dev. */
  readonly tokens: number;
  readonly saved_per_task: number;
  readonly validation: Evidence | null;
  readonly edits: readonly {
    readonly round: number;
    readonly parent: string;
    readonly version: string | null;
    readonly diff: readonly Difference[];
    readonly why: string;
    readonly cites: readonly string[];
    readonly train: Evidence | null;
    readonly fate: string;
  }[];
}

interface Course extends Pick<Lineage, "strategy" | "goal" | "tokens"> {
  readonly original: Version;
  readonly searched: Searched;
  readonly selection: Selection | null;
}

export function lineageOf({ original, searched, selection, ...rest }: Course): Lineage {
  const gain = selection?.better ? selection.contrast : null;
  return {
    ...rest,
    original: original.name,
    finalist: searched.finalist.name,
    improved: gain !== null,
    ending: searched.ending,
    saved_per_task: gain ? Math.round((gain.tokens[0] - gain.tokens[1]) / gain.tasks) : 0,
    validation: evidenceOf(selection?.contrast),
    edits: searched.entries.map(({ round, parent, version, edit, contrast, fate }) => ({
      round,
      parent: parent.name,
      version: version?.name ?? null,
      diff: Object.entries(edit.set).map(([setting, right]) => ({
        setting,
        left: valueAt(parent.settings, setting),
        right,
      })),
      why: edit.why,
      cites: edit.tasks,
      train: evidenceOf(contrast),
      fate,
    })),
  };
}

function evidenceOf(contrast: Contrast | null | undefined): Evidence | null {
  return contrast
    ? { tasks: contrast.tasks, tokens: contrast.tokens, fixed: contrast.fixed, broke: contrast.broke }
    : null;
}
