// Calibrates the region guard on the train split of miniwob-all:  node scripts/bench-miniwob-guard.js
// Each instance is played twice in step, once as elements and once as screenshots. After each of three seeded actions,
// the elements say which targets of the first view are as they were, and each candidate region is judged against that.
import { isDeepStrictEqual } from "node:util";
import seedrandom from "seedrandom";
import { loadBenchmark } from "../dist/bench/load.js";
import { changedShare, pixelsOf, REGION } from "../dist/graph/unchanged.js";

const WIDTHS = [16, 32, 48, 64, 96];
/** A lower box lies wholly inside an empty field, and cannot tell it from a blank popup. Train has no such page. */
const HEIGHTS = [24, 32];
const TOLERANCES = [0, 0.005, 0.01, 0.02, 0.05, 0.1];
/** Running a node on a changed target can lose the task, while a needless refusal costs one call. */
const WRONG_ADMISSION_WEIGHT = 5;

const regions = WIDTHS.flatMap((width) => HEIGHTS.map((height) => ({ width: width / 160, height: height / 160 })));
const inPixels = ({ x, y }) => ({ x: x * 3, y: y * 3 });
const benchmarks = await Promise.all(
  ["text", "screenshot"].map((observe) => loadBenchmark("miniwob-all", { observe })),
);
const stages = await Promise.all(benchmarks.map((benchmark) => benchmark.start({ sandbox: "bubblewrap" })));
const cases = [];
for (const task of benchmarks[0].partition.train) {
  const pages = await Promise.all(stages.map((stage) => stage.open(task)));
  cases.push(...(await casesOf(pages, seedrandom(task))));
  await Promise.all(pages.map((page) => page.close()));
}
await Promise.all(stages.map((stage) => stage.close()));

const [same, changed] = [true, false].map((label) => cases.filter((entry) => entry.same === label));
const rows = regions.flatMap((region, index) =>
  TOLERANCES.map((tolerance) => {
    const admitted = (some) => some.filter(({ shares }) => shares[index] <= tolerance).length;
    const [right, wrong] = [admitted(same), admitted(changed)];
    const loss = 1 - right / same.length + (WRONG_ADMISSION_WEIGHT * wrong) / changed.length;
    const inUse = isDeepStrictEqual({ ...region, tolerance }, REGION);
    return {
      box: `${region.width * 160}x${region.height * 160}`,
      tolerance,
      right,
      wrong,
      loss: +loss.toFixed(3),
      inUse,
    };
  }),
);
console.log(`Admitted, of ${same.length} unchanged targets (right) and ${changed.length} changed ones (wrong):`);
console.table(rows.sort((a, b) => a.loss - b.loss).filter(({ inUse }, rank) => inUse || rank < 12));

async function casesOf([listed, drawn], random) {
  await Promise.all([listed.view(), drawn.view()]);
  const [targets, before] = [listed.adapter.page.shown().elements, pixelsOf(drawn.adapter.page.shown())];
  const found = [];
  for (let step = 0; step < 3; step++) {
    const choices = listed.adapter.page.shown().elements.filter(({ text }) => !/submit/i.test(text));
    const { id, text, point } = choices[Math.floor(random() * choices.length)];
    const [tool, args] = /^(input|number)/.test(text) ? ["type", { text: "2017" }] : ["click", {}];
    const [{ view: list }, { view: shot }] = await Promise.all([
      listed.act({ tool, args: { id, ...args } }),
      drawn.act({ tool, args: { ...inPixels(point), ...args } }),
    ]);
    if (!list || !shot) break;
    const after = pixelsOf(shot);
    for (const target of targets) {
      const same = list.elements.some((element) => isDeepStrictEqual({ ...element, id: target.id }, target));
      found.push({
        same,
        shares: regions.map((region) => changedShare(inPixels(target.point), before, after, region)),
      });
    }
  }
  return found;
}
