import seedrandom from "seedrandom";
import { expect, test } from "vitest";
import { play, usePages } from "../../support/pages.js";
import { click, plan, surfer } from "../../support/surfer.js";

const open = usePages();

const BY_ELEMENTS = `choose-list click-button click-checkboxes click-collapsible click-dialog click-link click-option
  click-scroll-list click-tab copy-paste enter-date enter-password enter-text enter-time login-user read-table
  simple-arithmetic`.split(/\s+/);
const BY_PIXELS = "click-test drag-circle enter-password enter-text focus-text login-user".split(" ");

test.each([...BY_ELEMENTS.map((family) => [family, "text"]), ...BY_PIXELS.map((family) => [family, "screenshot"])])(
  "a scripted actor solves %s from the %s",
  async (family, observe) => {
    for (const [seed, arm] of ["native", "chisel"].entries()) {
      const { score, outcome } = await play(await open(`${family}/${seed}`, observe), arm, surfer);
      expect({ arm, outcome, score }).toEqual({ arm, outcome: "done", score: { passed: 1, total: 1, reward: 1 } });
    }
  },
);

test("an actor that clicks at random fails them", async () => {
  const families = [...new Set([...BY_ELEMENTS, ...BY_PIXELS])];
  const solved = [];
  for (const family of families) {
    const random = seedrandom(family);
    const guess = () => plan(click({ x: Math.floor(random() * 480), y: Math.floor(random() * 630) }));
    if ((await play(await open(`${family}/0`, "screenshot"), "native", guess, { steps: 5 })).solved)
      solved.push(family);
  }
  // Luck can hit the target of a task that takes one click.
  expect(solved.filter((family) => !/^(click-(button|dialog|link|tab|test)|focus-text)$/.test(family))).toEqual([]);
  expect(solved.length).toBeLessThan(families.length / 4);
});
