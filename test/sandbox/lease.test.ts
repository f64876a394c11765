import { describe, expect, onTestFinished, test } from "vitest";
import { lease } from "../../src/sandbox/lease.js";
import { DEFAULT_LIMITS as limits } from "../../src/sandbox/limits.js";
import { startSupervisor } from "../../src/sandbox/supervisor.js";
import { takeTurns } from "../../src/sandbox/turns.js";
import { MODES, sh } from "./support.js";

/** Real processes, of which `started` tells how many were needed. */
function supplyOf(mode) {
  const [started, idle] = [[], []];
  onTestFinished(() => Promise.all(started.map((supervisor) => supervisor.stop())));
  const take = async () => idle.pop() ?? started[started.push(await startSupervisor({ mode }, limits)) - 1];
  return { limits, take, giveBack: (supervisor) => idle.push(supervisor), inTurn: (job) => job(), started };
}

async function python(sandbox, content) {
  await sandbox.write([{ path: "job.py", content: `import os\n${content}` }]);
  return (await sandbox.run({ kind: "script", path: "job.py" })).output.trim();
}

const LOOK = "print(sorted(os.listdir()), os.listdir(os.environ['TMPDIR']))";

describe.each(MODES)("with --sandbox %s", (mode) => {
  test("sandboxes whose jobs leave no trace share a process, and see only their own files", async () => {
    const supply = supplyOf(mode);
    const sandboxes = { a: lease(supply), b: lease(supply) };
    for (const [name, sandbox] of Object.entries(sandboxes)) {
      await sandbox.write([
        { path: name, content: `é${name}` },
        { path: "empty", content: "" },
      ]);
    }
    for (const name of "abab") {
      const seen = await python(sandboxes[name], `${LOOK}; print(open('${name}').read())`);
      expect(seen).toBe(`['${name}', 'empty', 'job.py'] []\né${name}`);
    }
    expect(supply.started).toHaveLength(1);
  });

  test.each([
    ["a new file", "open('new', 'w').close()", "os.path.exists('new')"],
    ["a temporary file", "os.mkdir(os.environ['TMPDIR'] + '/t')", "os.listdir(os.environ['TMPDIR']) == ['t']"],
    ["an edit of the same size", "open('data', 'r+').write('new')", "open('data').read() == 'new'"],
    ["a removal", "os.remove('data')", "not os.path.exists('data')"],
    ["a mode", "os.chmod('data', 0o700)", "os.access('data', os.X_OK)"],
    ["a time", "os.utime('data', (5, 5))", "os.path.getmtime('data') == 5"],
    ["a link in a file's place", "os.remove('data'); os.symlink('job.py', 'data')", "os.path.islink('data')"],
    ["the workspace's mode", "os.chmod('.', 0o711)", "os.stat('.').st_mode & 0o777 == 0o711"],
  ])("%s lasts for the next job, and no other sandbox sees it", async (_, change, holds) => {
    const supply = supplyOf(mode);
    const [own, other] = [lease(supply), lease(supply)];
    await own.write([{ path: "data", content: "old" }]);
    await python(own, change);
    expect(await python(other, LOOK)).toBe("['job.py'] []");
    expect(await python(own, `print(${holds})`)).toBe("True");
    expect(supply.started).toHaveLength(2);
  });

  test("kept files, and those too large or too deep to keep, all reach a command", async () => {
    const sandbox = lease(supplyOf(mode));
    await sandbox.write([{ path: "small", content: "1" }]);
    expect((await sandbox.write([{ path: "small/x", content: "" }])).output).toContain("Cannot write small/x");
    await sandbox.write([{ path: "large", content: "x".repeat(100_000) }]);
    await sandbox.write([{ path: "small", content: "22" }]);
    expect((await sh(sandbox, "cat small large | wc -c")).output).toBe("100002\n");
  });
});

test("jobs take turns, but none waits for one that has stalled", async () => {
  const inTurn = takeTurns(2);
  let [running, most] = [0, 0];
  const quick = async () => {
    most = Math.max(most, ++running);
    await null;
    running--;
  };
  await Promise.all(Array.from({ length: 20 }, () => inTurn(quick)));
  expect(most).toBe(2);
  for (let n = 0; n < 3; n++) inTurn(() => new Promise(() => {}));
  expect(await inTurn(async () => "ran")).toBe("ran");
});
