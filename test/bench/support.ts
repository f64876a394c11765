import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { onTestFinished } from "vitest";
import { loadBenchmark } from "../../src/bench/load.js";
import { scratch } from "../support/cli.js";

/** A scratch folder with these files in it. */
export function folderWith(files) {
  const dir = scratch();
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(dir, path)), { recursive: true });
    writeFileSync(join(dir, path), content);
  }
  return dir;
}

export async function episode(reference, task, sandbox = "bubblewrap") {
  const stage = await (await loadBenchmark(reference)).start({ sandbox });
  onTestFinished(stage.close);
  const environment = await stage.open(task);
  return {
    ...environment,
    stage,
    write: (content, path = "solution.py") => environment.act({ tool: "write_file", args: { path, content } }),
    run: (command) => environment.act({ tool: "run", args: { command } }),
    check: () => environment.act(environment.adapter.check),
  };
}
