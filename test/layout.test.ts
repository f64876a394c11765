import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { packaged } from "../src/config/paths.js";
import { filesIn } from "./support/files.js";

const read = (path) => readFileSync(packaged(path), "utf8");
const captures = (text, pattern) => [...text.matchAll(pattern)].map(([, part]) => part);

test("folders import one way, in the order of docs/architecture.md", () => {
  const order = ["index.ts", ...captures(read("docs/architecture.md"), /^\| `(\w+)\/` \|/gm)];
  expect(order.toSorted()).toEqual(readdirSync(packaged("src")).sort());
  const rank = (path) => order.indexOf(path.split("/")[1]);
  const upward = filesIn("src", ".ts").flatMap((file) =>
    captures(read(file), /(?:from |import\()"(\.[^"]+)"/g)
      .filter((target) => rank(join(dirname(file), target)) < rank(file))
      .map((target) => `${file} imports ${target}`),
  );
  expect(upward).toEqual([]);
});

test("every link in the manual leads to a file, and to a heading that it has", () => {
  const anchorOf = (title) =>
    title
      .toLowerCase()
      .replace(/[^\w -]/g, "")
      .replaceAll(" ", "-");
  const broken = ["README.md", "REPRODUCE.md", "CHANGELOG.md", ...filesIn("docs", ".md")].flatMap((page) =>
    captures(read(page), /\]\((?!https?:)([^)\s]+)\)/g)
      .filter((link) => {
        const [path, anchor] = link.split("#");
        const target = path ? join(dirname(page), path) : page;
        if (!existsSync(packaged(target))) return true;
        return (
          anchor &&
          !captures(read(target), /^#+ (.+)$/gm)
            .map(anchorOf)
            .includes(anchor)
        );
      })
      .map((link) => `${page}: ${link}`),
  );
  expect(broken).toEqual([]);
});
