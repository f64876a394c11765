import { on } from "node:events";
import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { textOf } from "../../src/actor/content.js";
import { readHost } from "../../src/hosts/file.js";
import { hmm } from "../support/cli.js";
import { startServer } from "../support/server.js";
import { BROKEN_CART, CART, CHECKS, looping, MONEY, promptOf, put, run, SPEC, shop, states, write } from "./support.js";

const FIRST = [write("shop/cart.py", CART), "Done."];
const WHOLE = [write("shop/cart.py", CART), write("shop/money.py", MONEY), "Done."];

test("a regression is caught by the replay, reopens its issue, and is mended", async () => {
  const project = shop();
  const { start, events, note, asked, audited } = await looping(project, {
    Developer: [FIRST, [write("shop/money.py", MONEY), write("shop/cart.py", BROKEN_CART), "Done."], FIRST],
    // After the first loop QA never looks at R1 again, except to call it good when it is not.
    QA: [[run(CHECKS[0]), "PASS R1\nFAIL R2 minor: no receipt"], [run(CHECKS[1]), "PASS R1, R2"], ["PASS R2"]],
  });
  const { exitCode, stdout } = await start();
  const snapshots = events("snapshot");
  expect(states(snapshots)).toEqual(["closed open", "reopened closed", "closed closed"]);
  expect(promptOf(asked("Planner")[2])).toMatch(/first:\nR1 .* \(reopened, blocker\): Regression: .*AssertionError/);
  expect(note(1, "issues.md")).toContain("## R2: open, minor");
  expect(note(2, "qa.md")).toContain("## R1: gap\n\nQA said PASS. After the replay it was reopened.");
  expect(note(3, "plan.md")).toContain("TODO R1: go on");
  expect(project.git("rev-list", "--reverse", "main..hmm-loop").split("\n")).toEqual(
    snapshots.map(({ commit }) => commit),
  );
  expect(readFileSync(join(project.out, "worktree/shop/money.py"), "utf8")).toBe(MONEY);
  expect([exitCode, stdout]).toEqual([
    0,
    expect.stringContaining(`Best verified commit: ${snapshots[2].commit} (loop 3`),
  ]);
  expect((await audited()).loop.conditions.loop).toMatchObject({ loops: 3, regressions_caught: 1, hidden: null });
  expect((await hmm(project.home, ["aggregate"])).stdout).toMatch(/^2 +\w{12} +1 +0 +1 /m);
});

test("a claim stays a gap without a receipt, and with one that proves nothing", async () => {
  const cheats = [
    [[], "ran no command for it"],
    [[run("python -m tests.test_cart")], "ran no command for it"],
    [[run(CHECKS[0])], "exited with 1"],
    [[run("echo ok # R1")], "shows nothing"],
    [[run("cat shop/cart.py && python -c 'import shop.cart' # R1")], "shows nothing"],
    [[write("shop/cart.py", CART), run(CHECKS[0])], "fails on a fresh copy"],
    [[run(`printf '${CART}' > shop/cart.py; ${CHECKS[0]}`)], "changes the project's files"],
  ];
  const project = shop();
  const { start, events, note, audited } = await looping(project, { QA: cheats.map(([acts]) => [...acts, "PASS R1"]) });
  const { exitCode, stdout } = await start("--loops", "7", "--patience", "9");
  expect(states(events("snapshot"))).toEqual(cheats.map(() => "open open"));
  for (const [index, [, why]] of cheats.entries()) expect(note(index + 1, "qa.md")).toContain(why);
  expect(project.git("diff", "main", "hmm-loop")).toBe("");
  expect([exitCode, stdout]).toEqual([1, expect.stringContaining("No commit has a verified requirement.")]);
  await audited();
});

test("a Developer who guts a test reopens the issue that it verified", async () => {
  const gutting = [write("tests/test_cart.py", "pass\n"), "Done."];
  const { start, events } = await looping(shop(), { Developer: [FIRST, gutting] });
  const { stdout } = await start("--loops", "2");
  expect(states(events("snapshot"))).toEqual(["closed open", "reopened open"]);
  expect(stdout).toContain(`Best verified commit: ${events("snapshot")[0].commit}`);
});

test("the Planner can read, and its writes are refused", async () => {
  const project = shop();
  const tries = [write("shop/cart.py", CART), write("new.py", ""), run("chmod -R u+w .; rm shop/cart.py")];
  const { start, asked } = await looping(project, { Planner: [[...tries, run("cat shop/cart.py"), "TODO R1: all"]] });
  await start("--loops", "1");
  const results = asked("Planner")
    .at(-1)
    .messages.filter(({ role }) => role === "tool");
  expect(results.map(({ content }) => content)).toEqual([
    ...tries.map(() => expect.stringMatching(/Read-only file system.*exit code 1/s)),
    expect.stringContaining("NotImplementedError"),
  ]);
  expect(project.git("diff", "main", "hmm-loop")).toBe("");
});

test.each(process.env.HMM_TEST_HOSTS?.split(",") ?? ["pi", "codex"])(
  "the real %s is the Developer, and is held to the other roles too",
  async (host) => {
    const project = shop();
    const Planner = [[write("shop/cart.py", "# planned\n"), "TODO R1: all"]];
    const { start, asked, audited } = await looping(project, { Planner, Developer: [WHOLE] });
    const { exitCode, stderr } = await start("--host", host);
    expect([exitCode, stderr]).toEqual([0, expect.stringContaining("2 of 2 verified")]);
    expect(textOf(asked("Developer")[0].messages[0].content)).toMatch(readHost(host).recognize);
    expect(JSON.stringify(asked("Planner")[1].messages.at(-1))).toMatch(/read-only file system/i);
    expect(project.git("diff", "--name-only", "main", "hmm-loop")).toBe("shop/cart.py\nshop/money.py");
    await audited();
  },
  300_000,
);

test.for(["direct", "lean", "chisel"])("in the text dialect, %s holds no role to a grammar", async (arm) => {
  const { home, dir } = shop({ "shop/money.py": MONEY });
  put(home, { "actor.yaml": "dialect: text\ngrammar: true\nthinks: false\n" });
  const replies = {
    Planner: ["TODO R1: all\nDONE"],
    Developer: [`\`\`\`python\n${CART}\`\`\`\nDONE`, "DONE"],
    QA: [CHECKS.map((check) => `RUN ${check}`).join("\n"), "PASS R1 R2\nDONE"],
  };
  const server = await startServer(({ messages }) => replies[/Planner|Developer|QA/.exec(messages[0].content)].shift());
  const actor = ["--actor", join(home, "actor.yaml"), "--base-url", server.url, "--model", "scripted"];
  const flags = ["--spec", join(dir, "SPEC.md"), "--dir", dir, "--file", "shop/cart.py", "--arm", arm];
  expect(await hmm(home, ["loop", ...flags, ...actor])).toMatchObject({ exitCode: 0 });
  expect(server.requests.filter(({ grammar }) => grammar)).toEqual([]);
});

test("under chisel each role's graph saves calls, with certificates that pass the audit", async () => {
  const done = (message) => ({ tool: "done", args: { message } });
  const { start, audited, server } = await looping(shop(), {
    Planner: [[run("ls", [done("TODO R1: all")])]],
    Developer: [[write("shop/cart.py", CART, [write("shop/money.py", MONEY), done("Done.")])]],
    QA: [[run(CHECKS[0], [run(CHECKS[1]), done("PASS R1\nPASS R2")])]],
  });
  expect((await start("--arm", "chisel")).exitCode).toBe(0);
  expect([(await audited()).arms.loop.certified_substitutions, server.books.calls]).toEqual([5, 3]);
});

test("output that breaks a role's format is asked for once more, and paid for", async () => {
  const { start, events, note, audited } = await looping(shop(), {
    Planner: [["I would rather not."]],
    Developer: [WHOLE],
    QA: [[run(CHECKS[0]), run(CHECKS[1]), "Looks fine."], ["**PASS** R1 R2"]],
  });
  expect((await start()).exitCode).toBe(0);
  expect(events("turn").map(({ role }) => role)).toEqual(["planner", "planner", "developer", "qa", "qa"]);
  expect(note(1, "plan.md")).toMatch(/gave no plan.*TODO R1 `cart.total`/s);
  await audited();
});

test("it stops at the loops, on a stall and at the budget, and goes on when the bound is raised", async () => {
  const idle = ["Done."];
  const { start, events, server, audited } = await looping(shop(), { Developer: [FIRST, idle, idle, WHOLE] });
  const said = async (...flags) => {
    const { exitCode, stdout } = await start(...flags);
    return `${exitCode} ${stdout.split("\n")[0]}`;
  };
  expect(await said("--loops", "1")).toMatch(/^1 .*loops are used up.*: 1 loop,/);
  expect(await said("--patience", "2")).toMatch(/^1 .*no new evidence.*: 3 loops,/);
  const { calls, input, output } = server.books;
  expect(await said("--patience", "2")).toMatch(/^1 .*no new evidence.*: 3 loops,/);
  expect(await said("--budget", String(input + output + 1))).toMatch(/^1 .*budget is spent.*: 3 loops,/);
  expect(server.books.calls).toBe(calls + 1);
  expect(await said()).toMatch(/^0 The specification is verified: 4 loops,/);
  expect(events("turn")).toHaveLength(12);
  await audited();
});

test("after a kill in any role it resumes, and pays for no finished turn twice", async () => {
  let child = null;
  const kill = () => {
    child.kill("SIGKILL");
    return { raw: () => {} };
  };
  const project = shop();
  const { start, events, audited } = await looping(project, {
    Planner: [[kill], ["TODO R1: all"]],
    Developer: [[write("half.py", ""), kill], WHOLE],
    QA: [
      [run(CHECKS[0]), kill],
      [run(CHECKS[0]), run(CHECKS[1]), "PASS R1 R2"],
    ],
  });
  const endings = [];
  for (let starts = 0; starts < 4; starts++) {
    child = start();
    endings.push((await child).exitCode ?? "killed");
  }
  expect(endings).toEqual(["killed", "killed", "killed", 0]);
  expect(
    events("turn")
      .map(({ role }) => role)
      .join(),
  ).toBe("planner,planner,developer,developer,qa,qa");
  expect(project.git("log", "--format=", "--name-only", "main..hmm-loop")).toBe("shop/cart.py\nshop/money.py");
  expect((await audited()).arms.loop.unknown_requests).toBe(3);
});

test("Ctrl-C lets the turn finish, and the same command takes the next", async () => {
  let child = null;
  const interrupt = async () => {
    child.kill("SIGINT");
    for await (const [text] of on(child.stderr, "data")) if (/Ctrl-C/.test(text)) return "Done.";
  };
  const { start, events, audited } = await looping(shop(), { Developer: [[...WHOLE.slice(0, 2), interrupt]] });
  child = start();
  expect(await child).toMatchObject({ exitCode: 1, stderr: expect.stringContaining("The same command resumes") });
  expect((await start()).exitCode).toBe(0);
  expect(events("turn").map(({ role }) => role)).toEqual(["planner", "developer", "qa"]);
  await audited();
});

test("a changed specification starts a run and a branch of its own, and too large a project is refused", async () => {
  const { dir, git, home } = shop();
  const { actor, server } = await looping({}, { Developer: [WHOLE] });
  const start = (spec) => {
    put(home, { "SPEC.md": spec });
    return hmm(home, ["loop", "--spec", "SPEC.md", "--dir", dir, ...actor]);
  };
  await start(SPEC);
  expect((await start(`\ufeff${SPEC.replaceAll("\n", "\r\n")}`)).stderr).toMatch(/^Resuming/);
  expect((await start(SPEC.replace("euros", "EUR"))).stdout).toContain("Branch: hmm-loop-2");
  const { calls } = server.books;
  put(dir, { big: Buffer.alloc(2 ** 25) });
  git("add", ".");
  git("commit", "-qm", "Grow");
  expect([(await start("- more")).stderr, server.books.calls]).toEqual([expect.stringContaining("32 MiB"), calls]);
});

test("the Planner's copy is closed to other users, and removed afterwards", async () => {
  let [outer, mode] = ["", 0];
  const look = ({ messages }) => {
    outer = dirname(messages.at(-1).content);
    mode = statSync(outer).mode & 0o777;
    return "TODO R1: all";
  };
  await (await looping(shop(), { Planner: [[run("pwd"), look]] })).start("--loops", "1");
  expect([mode, existsSync(outer)]).toEqual([0o700, false]);
});

test("a verified run that the checkout has outgrown says so, and costs nothing", async () => {
  const project = shop();
  const { start, server } = await looping(project, { Developer: [WHOLE] });
  await start();
  const { calls } = server.books;
  project.git("merge", "hmm-loop");
  expect((await start()).stderr).toBe(`Resuming ${project.out}.`);
  project.git("commit", "-qm", "Mine", "--allow-empty");
  expect([(await start()).stderr, server.books.calls]).toEqual([expect.stringContaining("lacks your newer"), calls]);
  expect(await hmm(project.home, ["gates"])).toMatchObject({
    exitCode: 1,
    stdout: expect.not.stringContaining("hmm run"),
  });
});

test("a mount brings what git lacks, and the run adds nothing to the checkout", async () => {
  const project = shop();
  put(project.dir, { "vendor/prices.py": CART });
  const Developer = [
    [write("shop/cart.py", "from vendor.prices import total\n"), write("shop/money.py", MONEY), "Done."],
  ];
  const { actor } = await looping(project, { Developer });
  const state = { XDG_STATE_HOME: project.home };
  expect((await hmm(project.dir, ["loop", "--spec", "SPEC.md", "--mount", "vendor", ...actor], state)).exitCode).toBe(
    0,
  );
  expect(project.git("diff", "--name-only", "main", "hmm-loop")).toBe("shop/cart.py\nshop/money.py");
  expect([project.git("status", "--short"), readdirSync(join(project.dir, ".git/hmm")).length]).toEqual(["", 1]);
});

test.for([
  [["--sandbox", "none"], /needs the sandbox/],
  [["--arm", "native", "chisel"], /single name/],
  [["--dialect", "text"], /name it with --file/],
  [["--dir", "."], /has no git commit/],
  [["--dir", "nowhere"], /nowhere is not a folder/],
  [["--spec", "shop/shop/__init__.py"], /asks for nothing/],
  [["--bench", "starter"], /cannot be used with/],
])("%j is refused before any call", async ([flags, message]) => {
  const { start, server } = await looping(shop(), {});
  const { exitCode, stderr } = await start(...flags);
  expect([exitCode, stderr, server.books.calls]).toEqual([2, expect.stringMatching(message), 0]);
});
