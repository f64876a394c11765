import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { loadBenchmark } from "../../../src/bench/load.js";
import { fingerprint } from "../../../src/config/hash.js";
import { usePages } from "../../support/pages.js";
import { click, type } from "../../support/surfer.js";

const open = usePages();
const press = (key) => ({ tool: "key", args: { key } });

test("the partition is 32/32/96, cuts no family, and agrees with that of miniwob-all", async () => {
  const [{ partition: some }, { partition: all }] = await Promise.all(
    ["miniwob", "miniwob-all"].map((name) => loadBenchmark(name)),
  );
  const splits = ["train", "validation", "test"];
  expect(splits.map((split) => some[split].length)).toEqual([32, 32, 96]);
  for (const split of splits) expect(all[split]).toEqual(expect.arrayContaining(some[split]));
  const families = splits.flatMap((split) => [...new Set(all[split].map((id) => all.families[id]))]);
  expect(new Set(families).size).toBe(families.length);
  expect(new Set(Object.keys(all.families).map((id) => id.split("/")[1])).size).toBe(119);
});

test("a wrong card fails, and its reward is kept; face down, no card shows its number", async () => {
  const scores = [];
  for (const id of [1, 2, 3]) {
    const page = await open("find-greatest/0");
    expect(await page.view()).toBe('[1] image 42x62\n[2] image 42x62\n[3] image 42x62\n[4] button "Submit"');
    await page.act(click({ id }));
    expect(await page.act(click({ id: 4 }))).toEqual({ exit: 0, output: "ok", partial: false, ended: true });
    scores.push(await page.score());
    await page.close();
  }
  expect(scores.map(({ passed, reward }) => `${passed} ${reward}`).sort()).toEqual(["0 0.1", "0 0.1", "1 1"]);
});

test("a right answer after 11 s is a success, by the page's clock and the real one, and no countdown shows", async () => {
  const page = await open("click-test/0");
  const first = await page.view();
  await sleep(11_000);
  for (let second = 0; second < 11; second++) await page.act({ tool: "wait", args: {} });
  expect([first, await page.view()]).toEqual(Array(2).fill('[1] button "Click Me!"'));
  await page.act(click({ id: 1 }));
  expect(await page.score()).toEqual({ passed: 1, total: 1, reward: 1 });
});

test.each(["screenshot", "text"])(
  "one seed gives one instance in the %s, whatever was done before",
  async (observe) => {
    const hashOf = async (task) => {
      const page = await open(task, observe);
      const hash = fingerprint([page.instruction, await page.view()]);
      await page.act(type({ id: 2, x: 200, y: 265 }, "left behind"));
      await page.act(click({ id: 1, x: 200, y: 420 }));
      await page.close();
      return hash;
    };
    const hashes = [];
    for (const task of ["login-user/0", "login-user/1", "email-inbox/0"]) {
      hashes.push(await hashOf(task));
      expect(await hashOf(task)).toBe(hashes.at(-1));
    }
    expect(new Set(hashes).size).toBe(3);
  },
);

test("the instruction is plain text on a page that keeps its answer beside it", async () => {
  expect((await open("email-inbox-nl-turk/0")).instruction).toEqual(expect.any(String));
});

test("a native list can be worked from a screenshot", async () => {
  const page = await open("choose-list/0", "screenshot");
  const wanted = /Select (.*) from/.exec(page.instruction)[1];
  const list = { x: 200, y: 195 };
  expect((await page.act(click(list))).output).toContain(`"${wanted}"`);
  expect((await page.act(type(list, "none such"))).exit).toBe(1);
  await page.act(type(list, wanted));
  await page.act(press("Tab"));
  await page.act(press("Enter"));
  expect((await page.score()).passed).toBe(1);
});

test("suggestions and animations have settled by the next view", async () => {
  const page = await open("use-autocomplete/0");
  const start = /"(\w+)"/.exec(page.instruction)[1];
  await page.act(type({ id: 1 }, start));
  expect(await page.view()).toMatch(new RegExp(`link "${start}\\w+"`));
});

test("an episode cannot paste what another has copied", async () => {
  const earlier = await open("copy-paste/0");
  for (const action of [click({ id: 1 }), press("Control+a"), press("Control+c")]) await earlier.act(action);
  await earlier.close();
  const page = await open("copy-paste/0");
  for (const action of [click({ id: 2 }), press("Control+v")]) await page.act(action);
  expect(await page.view()).toContain("\n[2] input\n");
});

test("a wrong action gives a failed receipt, and the page goes on", async () => {
  const page = await open("enter-text/0", "screenshot");
  const wrong = [
    click({ x: 480, y: 10 }),
    click({ x: "left", y: [1, 2] }),
    click({ x: null, y: 10 }),
    click({ x: 10 }),
    type({ x: 400, y: 600 }, "no field here"),
    type({ x: 100, y: 200 }, "x".repeat(1001)),
    type({ x: 100, y: 200 }, { an: "object" }),
    press("Control+Nothing"),
    { tool: "scroll", args: {} },
  ];
  for (const action of wrong) expect((await page.act(action)).exit, JSON.stringify(action)).toBeGreaterThan(0);
  expect((await page.act(type({ x: "100", y: 200 }, "é'\"`</script>"))).exit).toBe(0);
});

test("a click straight after a screenshot lands where it was aimed", async () => {
  const page = await open("click-checkboxes-large/0", "screenshot");
  const emptyCorner = click({ x: 465, y: 615 });
  const first = fingerprint((await page.act(emptyCorner)).view);
  for (let again = 0; again < 80; again++) expect(fingerprint((await page.act(emptyCorner)).view)).toBe(first);
});
