import { existsSync } from "node:fs";
import { execaNode } from "execa";
import { describe, expect, test, vi } from "vitest";
import { packaged } from "../../src/config/paths.js";
import { createPool } from "../../src/sandbox/sandbox.js";
import { isSleeping, MODES, marker, sandboxFor, sh } from "./support.js";

const MIB = 2 ** 20;
const PATIENT = { timeout: 30_000 };

describe.each(MODES)("with --sandbox %s", (mode) => {
  test("files last between commands, and output keeps its order", async () => {
    const sandbox = await sandboxFor(mode);
    await sandbox.write([{ path: "a/b.txt", content: "héllo\n" }]);
    const outcome = await sh(
      sandbox,
      "cat a/b.txt; echo oops >&2; python -c 'print(1)'; python3 -c 'print(2)'; exit 7",
    );
    expect(outcome).toMatchObject({ exit: 7, limit: null, output: "héllo\noops\n1\n2\n", partial: false });
    expect(await sandbox.exec(["no-such-program"])).toMatchObject({ exit: 127 });
  });

  test("the environment is scrubbed, stdin is closed and the user is not root", async () => {
    vi.stubEnv("HMM_TEST_SECRET", "swordfish");
    const sandbox = await sandboxFor(mode);
    vi.unstubAllEnvs();
    expect((await sh(sandbox, "env")).output).not.toContain("swordfish");
    expect((await sh(sandbox, "cat; id -u")).output).toMatch(/^[1-9]\d*\n$/);
  });

  test.each([
    ["cpu", "while :; do :; done", { cpuSeconds: 0.2 }],
    ["cpu", "while :; do python -c 'sum(range(10**6))'; done", { cpuSeconds: 0.3 }],
    ["wall", "sleep 60", { wallSeconds: 0.2 }],
    ["output", "yes", { outputBytes: MIB }],
    ["processes", "for i in $(seq 20); do sleep 60 & done; wait", { processes: 16 }],
    [
      "memory",
      "for i in 1 2 3; do python -c 'import time; a = b\"x\" * 40_000_000; time.sleep(60)' & done; wait",
      { memoryBytes: 96 * MIB },
    ],
    ["disk", "cat /dev/zero > big", {}],
    ["disk", "for i in $(seq 99999); do : > $TMPDIR/$i; done", {}],
  ])("the %s limit ends `%s`, and the sandbox goes on", async (limit, command, limits) => {
    const sandbox = await sandboxFor(mode, { limits: { diskBytes: 2 * MIB } });
    expect(await sh(sandbox, command, limits)).toMatchObject({ exit: null, limit });
    expect(await sh(sandbox, "rm -f big; echo alive")).toMatchObject({ exit: 0, output: "alive\n" });
  });

  test("long output keeps its head and its tail", async () => {
    const { output, partial } = await sh(await sandboxFor(mode), "seq 100000", { keptBytes: 14 });
    expect({ output, partial }).toEqual({ output: "1\n2\n3\n4\n[...]\n100000\n", partial: true });
  });

  test.each(["exit 0", "while :; do :; done"])("no child outlives `%s`, even after setsid", async (ending) => {
    const duration = marker();
    const started = `(setsid sleep ${duration} & echo $! > pid); until grep -qs ^sleep /proc/$(cat pid)/cmdline; do :; done`;
    await sh(await sandboxFor(mode), `${started}; ${ending}`, { cpuSeconds: 0.5 });
    expect(isSleeping(duration)).toBe(false);
  });

  test.each(["SIGINT", "SIGKILL"])("nothing is left when hmm itself gets %s", async (signal) => {
    const duration = marker();
    const program = `const { openSandbox } = await import(${JSON.stringify(packaged("dist", "sandbox", "sandbox.js"))});
      const sandbox = await openSandbox({ mode: "${mode}", limits: { wallSeconds: 100 } });
      console.log((await sandbox.exec(["pwd"])).output);
      await sandbox.exec(["bash", "-c", "setsid sleep ${duration} & wait"]);`;
    const child = execaNode("/dev/null", { nodeOptions: ["--input-type=module", "-e", program], reject: false });
    await vi.waitFor(() => expect(isSleeping(duration)).toBe(true), PATIENT);
    child.kill(signal);
    const workspace = (await child).stdout.trim();
    await vi.waitFor(() => expect(isSleeping(duration)).toBe(false), PATIENT);
    if (mode === "none") await vi.waitFor(() => expect(existsSync(workspace)).toBe(false), PATIENT);
  });

  test("a write cannot leave the workspace, by its path or through a link", async () => {
    const sandbox = await sandboxFor(mode);
    await sh(sandbox, "ln -s $TMPDIR/x link; ln -s $TMPDIR folder; mkfifo pipe");
    for (const path of ["../x", "link", "folder/x", "pipe", "nul\0"]) {
      expect(await sandbox.write([{ path, content: "x" }])).toMatchObject({ exit: 1 });
    }
    expect((await sh(sandbox, "ls $TMPDIR")).output).toBe("");
  });

  test.each([
    "mkdir -p a/b; touch a/b/c .d $TMPDIR/e",
    "mkdir a; touch a/b; chmod 0 a",
    "chmod 500 .",
    "renice -n 19 -p $PPID",
    "prlimit --pid $PPID --nofile=40:40",
  ])("after `%s`, the next sandbox of a pool is as new", async (command) => {
    const pool = createPool({ mode });
    const look = async (extra) => {
      const sandbox = await pool.open();
      const { output } = await sh(sandbox, "ls -A . $TMPDIR | grep -v :; stat -c %a .; nice; ulimit -n");
      expect((await sh(sandbox, extra).finally(sandbox.close)).exit).toBe(0);
      return output;
    };
    const [before, after] = [await look(command), await look("true")];
    await pool.close();
    expect(after).toBe(before);
  });
});
