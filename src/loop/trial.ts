import { receiptOf } from "../bench/coding.js";
import type { EventOf } from "../ledger/events.js";
import type { Journal } from "../ledger/writer.js";
import type { WorkspaceFile } from "../sandbox/types.js";
import { differing, regular } from "./files.js";
import { shellIn, type Workshop } from "./workshop.js";

export interface Trial {
  readonly result: EventOf<"trial">["result"];
  readonly output: string;
}

export type Tester = (command: string) => Promise<Trial>;

const TEST_FILE = /(^|\/)(tests?|specs?|__tests__)\/|(^|\/)(test_[^/]*|tests?\.\w+|check\.\w+)$|[._](test|spec)\.\w+$/;

/** Tries checks on one commit, each once and with no model call, and records what came of it. */
export function testerOf(
  workshop: Workshop,
  { commit, files }: { commit: string; files: readonly WorkspaceFile[] },
  journal: Journal,
): Tester {
  const known = new Map<string, Trial>();
  return async (command) => {
    const remembered = known.get(command);
    if (remembered) return remembered;
    const { result, output } = await attempt(workshop, files, command);
    journal.record({ type: "trial", commit, command: journal.store(command), result, output: journal.store(output) });
    known.set(command, { result, output });
    return { result, output };
  };
}

/** A check passes if it exits 0 on a fresh copy, changes no file of it, and fails once all but the tests are emptied. */
async function attempt(workshop: Workshop, files: readonly WorkspaceFile[], command: string): Promise<Trial> {
  const { exit, output, edited } = await runOn(workshop, files, command);
  if (exit !== 0) return { result: "failed", output };
  if (edited) return { result: "edits", output };
  const hollow = files.map((file) => ("link" in file || TEST_FILE.test(file.path) ? file : { ...file, content: "" }));
  return { result: (await runOn(workshop, hollow, command)).exit === 0 ? "vacuous" : "passed", output };
}

async function runOn(workshop: Workshop, files: readonly WorkspaceFile[], command: string) {
  const { workspace, close } = await workshop.copy(files);
  try {
    const receipt = receiptOf(await shellIn(workspace, command), workspace.sandbox.limits);
    const before = regular(files);
    const after = receipt.exit === 0 ? await workspace.sandbox.read(before.map(({ path }) => path)) : before;
    return { ...receipt, edited: differing(before, regular(after ?? [])).length > 0 };
  } finally {
    await close();
  }
}
