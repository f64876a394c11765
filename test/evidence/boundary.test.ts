import seedrandom from "seedrandom";
import { expect, test } from "vitest";
import { NO_COST, TOKENS } from "../../src/evidence/cost.js";
import { BAR } from "../../src/evidence/gates/contest.js";
import { clustersOf } from "../../src/evidence/pairs.js";
import { samplesOf, savingVerdict } from "../../src/evidence/statistics/saving.js";
import { testSuccess } from "../../src/evidence/statistics/success.js";

const RUNS = 2000;
/** 5%, and two standard errors of the simulation. */
const LIMIT = 0.05 + 2 * Math.sqrt((0.05 * 0.95) / RUNS);

/** `sizes` are those of the families, in turn. `sigma` is the spread of log cost, for the control and the candidate. */
const DESIGNS = [
  { tasks: 98, repeats: 1, sizes: [1], sigma: [1.2, 1.2] },
  { tasks: 98, repeats: 1, sizes: [1], sigma: [0.5, 1.2] },
  { tasks: 257, repeats: 1, sizes: [1], sigma: [0.5, 1.2] },
  { tasks: 98, repeats: 3, sizes: [1], sigma: [0.5, 1.2] },
  { tasks: 257, repeats: 1, sizes: [1, 1, 1, 2, 10], sigma: [1.2, 1.2] },
  { tasks: 257, repeats: 3, sizes: [1, 1, 2, 4], sigma: [0.5, 1.2] },
];

// The gate needs both of its halves, so the rate at which one half passes bounds the rate at which the gate does.
test.each(DESIGNS)("on either boundary, at most about 5 in 100 runs pass: %j", (design) => {
  const rates = passRates(design, { kept: 0.6, lost: 0.08, gained: 0.03 }, RUNS);
  console.info(JSON.stringify({ ...design, ...rates }));
  expect(rates.saving).toBeLessThanOrEqual(LIMIT);
  expect(rates.success).toBeLessThanOrEqual(LIMIT);
});

test("well inside both boundaries, most runs pass", () => {
  const rates = passRates(DESIGNS[2], { kept: 0.4, lost: 0.025, gained: 0.025 }, 60);
  expect(rates.saving).toBeGreaterThan(0.7);
  expect(rates.success).toBeGreaterThan(0.8);
});

function passRates(design, truth, runs) {
  const random = seedrandom.alea(JSON.stringify(design));
  const passed = { saving: 0, success: 0 };
  for (let run = 0; run < runs; run++) {
    const clusters = simulate(design, truth, random);
    if (savingVerdict(samplesOf(clusters), BAR.min_saving) === "supported") passed.saving++;
    if (testSuccess(clusters, BAR.margin).verdict === "supported") passed.success++;
  }
  return { saving: passed.saving / runs, success: passed.success / runs };
}

/** Half of the variance of log cost belongs to the family, and half of the episodes share their family's outcome. */
function simulate({ tasks, repeats, sizes, sigma }, { kept, lost, gained }, random) {
  const normal = () => Math.sqrt(-2 * Math.log(1 - random())) * Math.cos(2 * Math.PI * random());
  const [pairs, families] = [[], {}];
  for (let family = 0, task = 0; task < tasks; family++) {
    const [difficulty, fate] = [normal(), random()];
    const levels = [0, 1].map(() => (difficulty + normal()) / 2);
    const episode = (arm, mean, passed) => {
      const input = mean * Math.exp(sigma[arm] * (levels[arm] + normal() * Math.SQRT1_2) - sigma[arm] ** 2 / 2);
      const cost = { ...NO_COST, input };
      return { task, cost, answered: cost, abandoned: NO_COST, end: { score: { passed: Number(passed), total: 1 } } };
    };
    for (const last = Math.min(task + sizes[family % sizes.length], tasks); task < last; task++) {
      families[task] = family;
      for (let repeat = 0; repeat < repeats; repeat++) {
        const draw = random() < 0.5 ? fate : random();
        pairs.push({ control: episode(0, 1000, draw < 1 - gained), candidate: episode(1, 1000 * kept, draw >= lost) });
      }
    }
  }
  return clustersOf(pairs, families, { control: TOKENS, candidate: TOKENS });
}
