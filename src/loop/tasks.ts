import { join } from "node:path";
import { isClassTask } from "../bench/classeval.js";
import type { Stage } from "../bench/types.js";
import { sha256 } from "../config/hash.js";
import type { EventOf, Grade } from "../ledger/events.js";
import type { Judge } from "../score/judge.js";
import type { PythonTask } from "../score/types.js";
import type { Diary } from "./diary.js";
import { NO_TREE, type Repository, readTree, writeCommit } from "./repository.js";
import { verifiedIn } from "./stop.js";
import type { Subject } from "./types.js";
import { collect, furnish } from "./workshop.js";

export const ANSWER_FILE = "solution.py";

export interface Laboratory {
  readonly dir: string;
  readonly repository: Repository;
  readonly stage: Stage;
  readonly judge: Judge;
}

/** A benchmark's task as a project: its text is the specification, and its workspace the first commit. */
export function subjectOf(task: PythonTask, { arm, repeat }: Diary["id"], lab: Laboratory): Subject {
  const { repository, stage } = lab;
  const name = `${task.id.replace(/\W+/g, "-").slice(0, 60)}-${sha256(task.id).slice(0, 6)}-${repeat}`;
  return {
    spec: task.instruction,
    requirements: partsOf(task).map((part) => part.name),
    file: ANSWER_FILE,
    repository,
    branch: `${arm}/${name}`,
    notes: join(lab.dir, "loops", name),
    environment: () => stage.open(task.id),
    grade: (snapshots) => grade(task, snapshots, lab),
    async base() {
      const { workspace, close } = await stage.open(task.id);
      const files = await (workspace ? collect(workspace.sandbox, []) : Promise.resolve(null)).finally(close);
      return writeCommit(repository, NO_TREE, files ?? [], `Start ${name}`);
    },
  };
}

/** The requirements, each with the hidden tests that can refute it. */
function partsOf(task: PythonTask): readonly { name: string; tests: readonly number[] }[] {
  return isClassTask(task) ? task.methods : [{ name: "the whole task", tests: [...task.hiddenTests.keys()] }];
}

async function grade(task: PythonTask, snapshots: readonly EventOf<"snapshot">[], lab: Laboratory): Promise<Grade[]> {
  const grades: Grade[] = [];
  let before: readonly boolean[] = [];
  for (const snapshot of snapshots) {
    const { files } = await readTree(lab.repository, snapshot.commit);
    const sandbox = lab.judge.pool.open();
    const judged = furnish(sandbox, files).then(() => lab.judge.workspace(task, sandbox));
    const { passed, total, each } = await judged.finally(sandbox.close);
    const broken = before.filter((did, test) => did && !each[test]).length;
    const refuted = verifiedIn(snapshot).filter((part) =>
      partsOf(task)[part]?.tests.some((test) => !each[test]),
    ).length;
    grades.push({ passed, total, broken, refuted });
    before = each;
  }
  return grades;
}
