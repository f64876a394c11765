import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { packaged } from "../../src/config/paths.js";
import { hmm, scratch } from "../support/cli.js";

test("every command's help ends with an example of that command", async () => {
  const dir = scratch();
  const { stdout } = await hmm(dir, ["--help"]);
  const commands = [...stdout.split("Commands:")[1].matchAll(/^ {2}(\w+)/gm)].map(([, name]) => name);
  expect(commands).toEqual(expect.arrayContaining(["run", "aggregate", "gates", "doctor"]));
  for (const name of commands.filter((command) => command !== "help")) {
    expect((await hmm(dir, [name, "--help"])).stdout).toMatch(new RegExp(`Examples?:\\n +.*hmm ${name}`));
  }
});

test("the help is quick because it loads no library but commander", async () => {
  const dir = scratch();
  const hook = `import { writeSync } from "node:fs";
    export const load = (url, context, next) => (writeSync(2, url + "\\n"), next(url, context));`;
  writeFileSync(join(dir, "hook.mjs"), hook);
  const { stderr } = await hmm(dir, ["--help"], { NODE_OPTIONS: "--no-warnings --loader ./hook.mjs" });
  expect(new Set(stderr.match(/(?<=node_modules\/)[^/]+/g))).toEqual(new Set(["commander"]));
});

test("no page sends a reader to the registry's package of the same name", () => {
  const pages = ["README.md", "REPRODUCE.md", ...readdirSync(packaged("docs")).map((page) => `docs/${page}`)];
  const fetching = /\b(npm (i|install|add|exec)|npx|yarn add|pnpm (add|dlx))( +-\S+)* +hmm(?![\w./-])/;
  const texts = pages
    .filter((page) => page.endsWith(".md"))
    .map((page) => [page, readFileSync(packaged(page), "utf8")]);
  expect(texts.filter(([, text]) => fetching.test(text)).map(([page]) => page)).toEqual([]);
});

test("a reader that hangs up early gets no stack trace", async () => {
  const child = hmm(scratch(), ["partition", "--bench", "starter", "--json"]);
  child.stdout.destroy();
  expect(await child).toMatchObject({ stderr: "" });
});
