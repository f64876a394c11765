import { expect, test } from "vitest";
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

test("a reader that hangs up early gets no stack trace", async () => {
  const child = hmm(scratch(), ["partition", "--bench", "starter", "--json"]);
  child.stdout.destroy();
  expect(await child).toMatchObject({ stderr: "" });
});
