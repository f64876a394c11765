import { once } from "node:events";
import { chmodSync, cpSync, mkdirSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { homedir } from "node:os";
import { join } from "node:path";
import { execa } from "execa";
import { expect, onTestFinished, test, vi } from "vitest";
import { packaged } from "../../src/config/paths.js";
import { diagnoseSandbox } from "../../src/sandbox/diagnose.js";
import { createPool, openSandbox } from "../../src/sandbox/sandbox.js";
import { scratch } from "../support/cli.js";
import { MODES, sandboxFor, sh } from "./support.js";

async function listen(...address) {
  const server = createServer((socket) => socket.end("hello")).listen(...address);
  onTestFinished(() => server.close());
  await once(server, "listening");
  return server;
}

test("the home folder, the project and other files are not there, and the system is read-only", async () => {
  const secret = join(scratch(), "secret");
  writeFileSync(secret, "x");
  const sandbox = await sandboxFor("bubblewrap");
  for (const path of [homedir(), packaged("datasets"), secret]) expect((await sandbox.exec(["ls", path])).exit).toBe(2);
  for (const path of ["/x", "/usr/x", "/dev/x", "/opt/hmm/hmm/judge.py"]) {
    expect((await sh(sandbox, `echo >> ${path}`)).output).toContain("Read-only file system");
  }
});

test("a data folder under /usr is covered", async () => {
  const list = async () => (await (await sandboxFor("bubblewrap")).exec(["ls", "/usr/share/doc"])).output;
  expect(await list()).not.toBe("");
  vi.stubEnv("HMM_DATA_DIR", "/usr/share/doc");
  onTestFinished(vi.unstubAllEnvs);
  expect(await list()).toBe("");
});

test("a server of this machine cannot be reached", async () => {
  const command = `cat < /dev/tcp/127.0.0.1/${(await listen(0, "127.0.0.1")).address().port}`;
  expect((await sh(await sandboxFor("none"), command)).output).toBe("hello");
  expect((await sh(await sandboxFor("bubblewrap"), command)).output).toContain("Connection refused");
});

test("a mount is readable and not writable, and Node reaches a mounted socket", async () => {
  const dir = scratch();
  const [project, socket] = [join(dir, "project"), join(dir, "proxy.sock")];
  mkdirSync(project);
  chmodSync(project, 0o777);
  writeFileSync(join(project, "host.cjs"), `require("net").connect(process.argv[2]).pipe(process.stdout);`);
  await listen(socket);
  const sandbox = await sandboxFor("bubblewrap", { mounts: [project, process.execPath], sockets: [socket] });
  expect(await sandbox.exec([process.execPath, join(project, "host.cjs"), socket])).toMatchObject({ output: "hello" });
  for (const path of [project, dir]) expect((await sh(sandbox, `touch ${path}/x`)).output).toContain("Read-only");
});

test("sandboxes that are open together share nothing, and shared memory does not reach the next", async () => {
  const pool = createPool({ mode: "bubblewrap" });
  onTestFinished(pool.close);
  const [first, second] = [await pool.open(), await pool.open()];
  const look = async (sandbox) => (await sh(sandbox, "find /workspace /tmp /dev/shm -type f; ipcs | grep 0x")).output;
  await sh(first, "touch a /tmp/b /dev/shm/c; ipcmk -M 100");
  expect((await look(first)).split("\n")).toHaveLength(5);
  expect(await look(second)).toBe("");
  await first.close();
  expect(await look(await pool.open())).toBe("");
});

test("a command can neither stop nor read the process that watches it", async () => {
  const sandbox = await sandboxFor("bubblewrap");
  await sh(sandbox, "kill -STOP $PPID; kill -INT $PPID; kill -KILL $PPID");
  expect((await sh(sandbox, "ls /proc/$PPID/fd")).output).toContain("Permission denied");
});

test("doctor finds a working sandbox, and warns about having none", async () => {
  expect(await diagnoseSandbox("bubblewrap")).toContainEqual(
    expect.objectContaining({ name: "sandbox", status: "ok" }),
  );
  expect(await diagnoseSandbox("none")).toContainEqual(expect.objectContaining({ name: "sandbox", status: "warn" }));
});

test("without a working bubblewrap, it refuses and says what to do", async () => {
  const dir = scratch();
  chmodSync(dir, 0o755);
  vi.stubEnv("PATH", dir);
  onTestFinished(vi.unstubAllEnvs);
  await expect(openSandbox({ mode: "bubblewrap" })).rejects.toThrow(/apt-get install bubblewrap.*--sandbox none/);
  const denied =
    '#!/bin/sh\n[ "$1" = --help ] && exit 0\necho "bwrap: setting up uid map: Permission denied" >&2; exit 1';
  writeFileSync(join(dir, "bwrap"), denied, { mode: 0o755 });
  await expect(openSandbox({ mode: "bubblewrap" })).rejects.toThrow(/uid map.*user namespaces.*--sandbox none/);
  await expect(openSandbox({ mode: "none", preload: ["absent"] })).rejects.toThrow(/has no absent/);
});

test.for(MODES)("an ordinary user gets a sandbox too, even with root's HOME (%s)", async (mode, context) => {
  if (process.getuid() !== 0) context.skip("the other tests already run as an ordinary user");
  const dir = scratch();
  chmodSync(dir, 0o755);
  for (const path of ["package.json", "dist/sandbox", "dist/config", "src/sandbox/python"]) {
    cpSync(packaged(path), join(dir, path), { recursive: true });
  }
  cpSync(process.execPath, join(dir, "node"));
  const program = `const { openSandbox } = await import("./dist/sandbox/sandbox.js");
    const sandbox = await openSandbox({ mode: "${mode}", mounts: ["${dir}/src"] });
    console.log((await sandbox.exec(["sh", "-c", "id -u; ls ${dir}/src; mkdir a; touch a/b; chmod 0 a"])).output);
    await sandbox.close();`;
  const closed = join(dir, "closed");
  mkdirSync(closed, { mode: 0o700 });
  const options = { cwd: dir, uid: 61234, gid: 61234, env: { HOME: closed, HMM_DATA_DIR: join(closed, "data") } };
  expect((await execa(join(dir, "node"), ["--input-type=module", "-e", program], options)).stdout).toBe(
    "61234\nsandbox\n",
  );
});
