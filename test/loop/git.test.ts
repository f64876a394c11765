import { chmodSync, existsSync, readdirSync, readFileSync, statSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { isPlainPath } from "../../src/loop/files.js";
import { readTree, writeCommit } from "../../src/loop/repository.js";
import { hmm } from "../support/cli.js";
import { CART, looping, put, run, shop, write } from "./support.js";

/** Every file of a project and of its .git, but for the objects. */
function contents(dir) {
  const paths = readdirSync(dir, { recursive: true }).filter((path) => !path.startsWith(".git/objects"));
  const files = paths.filter((path) => statSync(join(dir, path)).isFile());
  return Object.fromEntries(files.map((path) => [path, readFileSync(join(dir, path), "base64")]));
}

test("the checkout, index, stash, branches and settings stay as they are, and uncommitted work is not seen", async () => {
  const project = shop();
  const { dir, git } = project;
  git("branch", "hmm-loop");
  put(dir, { "shop/cart.py": "# stashed\n" });
  git("stash");
  put(dir, { "shop/money.py": "# staged\n" });
  git("add", ".");
  put(dir, { "shop/money.py": "# edited\n", "secret.txt": "untracked\n" });
  const before = contents(dir);
  const Developer = [
    [run("grep -r -e stashed -e staged -e edited -e untracked ."), write("shop/cart.py", CART), "Done."],
  ];
  const { actor, asked } = await looping(project, { Developer });
  // As when hmm is started from a hook of another repository.
  const env = { GIT_DIR: join(shop().dir, ".git"), GIT_INDEX_FILE: join(dir, ".git/index") };
  await hmm(
    project.home,
    ["loop", "--spec", "shop/SPEC.md", "--dir", dir, "--out", "run", "--loops", "1", ...actor],
    env,
  );
  const branch = {
    ".git/refs/heads/hmm-loop-2": expect.any(String),
    ".git/logs/refs/heads/hmm-loop-2": expect.any(String),
  };
  expect(contents(dir)).toEqual({ ...before, ...branch });
  expect(asked("Developer")[1].messages.at(-1).content).toBe("[exit code 1]");
  expect(git("show", "hmm-loop-2:shop/cart.py")).toBe(CART.trim());
});

test("nothing that the Developer plants is run or followed outside the sandbox", async () => {
  const project = shop();
  const { dir, git, home, out } = project;
  const [marker, outside] = [join(home, "ran"), join(home, "outside")];
  put(home, { "outside/key": "private", "mark.sh": `#!/bin/sh\ntouch ${marker}\n` });
  symlinkSync(outside, join(dir, "linked"));
  git("add", ".");
  git("update-index", "--add", "--cacheinfo", `160000,${git("rev-parse", "HEAD")},module`);
  git("commit", "-qm", "Add a link and a submodule");
  // The user's own hooks and filters would hand a model's files to a program.
  const hooks = ["pre-commit", "post-commit", "post-checkout", "post-index-change", "reference-transaction"];
  put(dir, Object.fromEntries(hooks.map((name) => [`.git/hooks/${name}`, `#!/bin/sh\ntouch ${marker}\n`])));
  for (const path of [...hooks.map((name) => join(dir, ".git/hooks", name)), join(home, "mark.sh")])
    chmodSync(path, 0o755);
  for (const key of ["filter.x.clean", "filter.x.smudge", "core.fsmonitor"]) git("config", key, join(home, "mark.sh"));
  const plant = `set -e
    for top in . nested module; do
      git init -q $top; echo code > $top/code.txt; git -C $top config core.fsmonitor 'touch ${marker}'
      printf '#!/bin/sh\\ntouch ${marker}' > $top/.git/hooks/pre-commit; chmod +x $top/.git/hooks/pre-commit
    done
    git init -q --bare --template= buried; mkdir pointer .GIT; echo 'gitdir: ${dir}/.git' > pointer/.git; echo x > .GIT/config
    echo '* filter=x' > .gitattributes; echo '[submodule "module"]' > .gitmodules; echo x > build.log
    ln -s ${outside}/key leak; rm linked; mkdir linked; echo planted > linked/key; mkfifo pipe`;
  const { start, events } = await looping(project, { Developer: [[run(plant), "Done."], ["Done."]] });
  await start("--loops", "2");
  expect(events("receipt")[0]).toMatchObject({ role: "developer", exit: 0 });
  expect([events("snapshot").length, existsSync(marker), contents(outside)]).toEqual([
    2,
    false,
    { key: btoa("private") },
  ]);
  const changed = [".gitattributes", "buried/config", "code.txt", "linked", "linked/key", "nested/code.txt"];
  expect(git("diff", "--name-only", "main", "hmm-loop").split("\n")).toEqual(changed);
  expect(
    readdirSync(join(out, "worktree"), { recursive: true }).filter((path) => /\.git$|HEAD|leak/i.test(path)),
  ).toEqual([]);
  git("fsck", "--strict");
});

test("a branch that the user has checked out or added to is not moved", async () => {
  const project = shop();
  const { start } = await looping(project, {});
  await start("--loops", "1");
  project.git("switch", "-q", "hmm-loop");
  expect((await start("--loops", "2")).stderr).toMatch(/hmm-loop is checked out in /);
  project.git("commit", "-qm", "Mine", "--allow-empty");
  project.git("switch", "-q", "main");
  expect((await start("--loops", "2")).stderr).toMatch(/commits that the loop did not make/);
  project.git("branch", "-m", "hmm-loop", "mine");
  await start("--loops", "2");
  const subjects = ["mine", "hmm-loop"].map((branch) => project.git("log", "-1", "--format=%s", branch));
  expect(subjects).toEqual(["Mine", "Loop 2 of hmm loop"]);
});

test("any files come back from a commit as they went in, and the rest of the repository is left alone", async () => {
  const { dir, git } = shop();
  const repository = { dir: join(dir, "shop"), prefix: "shop/" };
  const name = fc.string({ unit: fc.constantFrom(...'ab "\n\té-*'), minLength: 1, maxLength: 4 });
  const path = fc
    .array(fc.oneof(name, fc.constant("a")), { minLength: 1, maxLength: 3 })
    .map((parts) => parts.join("/"));
  const file = fc.record({ path, content: fc.uint8Array().map(Buffer.from), executable: fc.boolean() });
  let tree = await readTree(repository, git("rev-parse", "HEAD"));
  const property = fc.asyncProperty(fc.uniqueArray(file, { selector: (it) => it.path }), async (drawn) => {
    const files = drawn.filter((it) => !drawn.some((other) => other.path.startsWith(`${it.path}/`)));
    tree = await readTree(repository, await writeCommit(repository, tree, files, "Test"));
    expect(new Set(tree.files)).toEqual(new Set(files.map((it) => ({ ...it }))));
  });
  await fc.assert(property, { seed: 1, numRuns: 30 });
  expect(git("diff", "--name-only", "main", tree.commit, "--", ":!shop")).toBe("");
  expect(git("for-each-ref", "--format=%(refname)")).toBe("refs/heads/main");
});

test.for([
  "../x",
  "/x",
  "a//b",
  ".git/config",
  "a/.GiT/x",
  "GIT~1/x",
  ".git ./x",
  ".g\u200cit/x",
  "a\\.git\\x",
  ".git::$X/x",
])("%j is no path of a project", (path) =>
  expect([isPlainPath(path), isPlainPath(".github/.gitignore")]).toEqual([false, true]),
);
