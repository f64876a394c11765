import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { execaSync } from "execa";
import { expect } from "vitest";
import { textOf } from "../../src/actor/content.js";
import { verify } from "../../src/evidence/verify.js";
import { hmm, scratch } from "../support/cli.js";
import { ledgerOf } from "../support/coder.js";
import { startServer } from "../support/server.js";

export const SPEC = `# Shop

It must do this:

- \`cart.total\` adds up the prices.
- \`python -m shop\` prints a receipt in euros.
`;

export const CART = "def total(prices):\n    return sum(prices)\n";
export const BROKEN_CART = "def total(prices):\n    return max(prices)\n";
export const MONEY = 'def euros(cents):\n    return f"{cents / 100:.2f} EUR"\n';

const FILES = {
  "SPEC.md": SPEC,
  ".gitignore": "*.log\nvendor/\n",
  "shop/__init__.py": "",
  "shop/__main__.py":
    "import sys\nfrom shop.cart import total\nfrom shop.money import euros\n\nprint(euros(total(map(int, sys.argv[1:]))))\n",
  "shop/cart.py": "def total(prices):\n    raise NotImplementedError\n",
  "shop/money.py": "def euros(cents):\n    raise NotImplementedError\n",
  "tests/test_cart.py": "from shop.cart import total\n\nassert total([1, 2]) == 3\n",
};

export const CHECKS = ["python -m tests.test_cart # R1", '[ "$(python -m shop 250)" = "2.50 EUR" ] # R2'];

export function put(dir, files) {
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(dir, path)), { recursive: true });
    writeFileSync(join(dir, path), content);
  }
}

/** A git repository with one commit of a small Python package. */
export function shop(files = {}) {
  const home = scratch();
  const dir = join(home, "shop");
  put(dir, { ...FILES, ...files });
  const git = (...args) =>
    execaSync("git", ["-c", "user.name=U", "-c", "user.email=u@localhost", ...args], { cwd: dir }).stdout;
  git("init", "-q", "-b", "main");
  git("add", ".");
  git("commit", "-qm", "Start");
  return { home, dir, git, out: join(home, "run") };
}

export const run = (command, then) => ({ tool: "run", args: { command, then } });
export const write = (path, content, then) => ({ tool: "write_file", args: { path, content, then } });
export const roleOf = ({ messages }) => /You are (?:the )?(Planner|Developer|QA)/.exec(promptOf({ messages }))?.[1];
export const promptOf = ({ messages }) =>
  messages.flatMap(({ role, content }) => (role === "user" ? [textOf(content)] : [])).join("\n");

const DEFAULTS = {
  Planner: [["TODO R1: go on\nKEEP all\nACCEPT it works"]],
  Developer: [["Done."]],
  QA: [[...CHECKS.map((check) => run(check)), "PASS R1\nPASS R2"]],
};

/**
 * A scripted actor. Each role has a list of turns, of which the last repeats. A turn is its actions, one to a reply,
 * and then its last words. Under an outside host, the actions go to that host's tools.
 */
export function team(turns) {
  const begun = { Planner: 0, Developer: 0, QA: 0 };
  return (request) => {
    const role = roleOf(request);
    const step = request.messages.filter((message) => message.role === "assistant").length;
    if (step === 0) begun[role]++;
    const own = turns[role] ?? DEFAULTS[role];
    const next = own[Math.min(begun[role], own.length) - 1][step];
    if (typeof next === "function") return next(request);
    if (!next.tool) return next;
    const tools = request.tools.map((tool) => tool.function);
    return {
      calls: [
        tools.some(({ name }) => name === next.tool) ? { name: next.tool, args: next.args } : asOneOf(tools, next),
      ],
    };
  };
}

function asOneOf(tools, { args: { command, path, content } }) {
  const [shell, writer] = [/^(bash|exec_command|run_shell_command)$/, /^write$/].map((pattern) =>
    tools.find(({ name }) => pattern.test(name)),
  );
  const [{ name, parameters }, ...values] =
    writer && !command ? [writer, path, content] : [shell, command ?? `cat > ${path} <<'EOF'\n${content}EOF`, "Run"];
  return { name, args: Object.fromEntries(parameters.required.map((key, at) => [key, values[at]])) };
}

/** `start(...flags)` runs `hmm loop` on the project, always in front of the same scripted server. */
export async function looping(project, turns) {
  const server = await startServer(team(turns));
  const { home, dir, out } = project;
  const actor = ["--base-url", server.url, "--model", "scripted"];
  const start = (...flags) =>
    hmm(home, ["loop", "--spec", join(dir, "SPEC.md"), "--dir", dir, "--out", out, ...actor, ...flags]);
  return {
    server,
    actor,
    start,
    events: (type) => ledgerOf(out).filter((event) => event.type === type),
    note: (loop, name) => readFileSync(join(out, "loops", `00${loop}`, name), "utf8"),
    asked: (role) => server.requests.filter((request) => roleOf(request) === role),
    /** Passes only if the audit does, and the ledger agrees with the server's books. */
    async audited() {
      expect((await verify(out)).faults).toEqual([]);
      const aggregate = JSON.parse(readFileSync(join(out, "aggregate.json"), "utf8"));
      expect(aggregate.arms.loop.totals.total_tokens).toBe(server.books.input + server.books.output);
      return aggregate;
    },
  };
}

export const states = (snapshots) => snapshots.map(({ issues }) => issues.map(({ state }) => state).join(" "));
