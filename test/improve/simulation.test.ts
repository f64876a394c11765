import seedrandom from "seedrandom";
import { expect, test } from "vitest";
import { armSchema } from "../../src/arms/settings.js";
import { signTest } from "../../src/improve/contrast.js";
import { applyEdit, versionOf } from "../../src/improve/edit.js";
import { race } from "../../src/improve/race.js";
import { searchTrain, select } from "../../src/improve/search.js";
import { OutOfBudget } from "../../src/improve/types.js";

// Scripted outcomes on splits of MBPP's sizes. They test the search's rules, and say nothing about any model.
const split = (name, size) => new Map(Array.from({ length: size }, (_, n) => [`${name}-${n}`, `${name}-${n}`]));
const [train, validation, sealed] = [split("train", 120), split("validation", 43), split("test", 257)];
const SEARCHES = 200;

const silent = { first: { system: "" } };
const original = versionOf(armSchema.parse({ prompts: { tools: silent, text: silent } }));

const editOf = (n) => ({ set: { "context.output_cap": 100 + n }, why: "", tasks: [] });
const GOOD = { set: { "graph.max_nodes": 7 }, why: "", tasks: [] };

/**
 * 30% of tasks are coin flips, 35% always pass and 35% always fail. Costs are lognormal by task (sigma 0.8) and by
 * episode (0.5). A version with the GOOD edit has `effect`; every other edit changes nothing but the luck.
 */
function world(seed, effect = {}) {
  const random = seedrandom.alea(seed);
  const normal = () => Math.sqrt(-2 * Math.log(1 - random())) * Math.cos(2 * Math.PI * random());
  const memo = (map, key, make) => map.get(key) ?? map.set(key, make()).get(key);
  const [tasks, episodes] = [new Map(), new Map()];
  const lab = { train, validation, spent: 0, cases: async () => [], quotes: () => false, reserve: () => Infinity };
  const play = ({ settings }, task) => {
    const { kind, cost } = memo(tasks, task, () => ({ kind: random(), cost: 1000 * Math.exp(0.8 * normal()) }));
    const { points = 0, saving = 0 } = settings.graph.max_nodes === 7 ? effect : {};
    const tokens = Math.round(cost * Math.exp(0.5 * normal()) * (1 - saving));
    lab.spent += tokens;
    return { task, tokens, solved: kind < 0.3 ? random() < 0.5 : kind < 0.65 + points / 100 };
  };
  lab.measure = async (versions, ids, round) =>
    versions.map((version) => {
      const played = memo(episodes, `${version.name} ${round}`, () => new Map());
      return ids.map((id) => memo(played, id, () => play(version, id)));
    });
  return lab;
}

async function search(lab, goal, planted) {
  let next = 0;
  const propose = async () => [...Array.from({ length: 7 }, () => editOf(next++)), planted ?? editOf(next++)];
  const setup = { lab, original, strategy: { goal, propose } };
  const { finalist } = await searchTrain(setup);
  return { finalist, claimed: finalist !== original && (await select(setup, finalist)).better };
}

const seeds = (name) => Array.from({ length: SEARCHES }, (_, n) => `${name} ${n}`);

test.each(["tokens", "success"])(
  "where no edit helps, a gain in %s is claimed in at most 5% of searches",
  async (goal) => {
    let [claims, finalists] = [0, 0];
    for (const seed of seeds("idle")) {
      const { finalist, claimed } = await search(world(seed), goal);
      claims += claimed;
      finalists += finalist !== original;
    }
    console.info(`scripted, ${goal}: ${finalists} finalists and ${claims} claims in ${SEARCHES} searches`);
    expect(finalists).toBeGreaterThan(SEARCHES / 2);
    expect(claims).toBeLessThanOrEqual(0.05 * SEARCHES);
  },
);

test.each([
  ["tokens", { saving: 0.2 }],
  ["success", { points: 20 }],
])("racing for %s picks the one of eight with %j nine times in ten, for half the tokens", async (goal, effect) => {
  const candidates = [...Array.from({ length: 7 }, (_, n) => editOf(n)), GOOD].map((edit) =>
    applyEdit(original, edit, () => false),
  );
  let [picked, raced, exhaustive] = [0, 0, 0];
  for (const seed of seeds("race")) {
    const lab = world(seed, effect);
    const [winner] = await race({ incumbent: original, candidates, tasks: [...train.keys()], round: 1 }, lab, goal);
    picked += winner.version === candidates[7] && winner.dropped === null;
    raced += lab.spent;
    await lab.measure([original, ...candidates], [...train.keys()], 1);
    exhaustive += lab.spent;
  }
  console.info(
    `scripted, ${goal}: picked ${picked} of ${SEARCHES}, for ${((100 * raced) / exhaustive).toFixed(1)}% of the tokens`,
  );
  expect(picked).toBeGreaterThanOrEqual(0.9 * SEARCHES);
  expect(raced).toBeLessThanOrEqual(exhaustive / 2);
});

test.each([
  ["tokens", { saving: 0.2 }],
  ["success", { points: 30 }],
])(
  "a planted weakness in %s is mended by the finalist, and the gain holds on the sealed split",
  async (goal, effect) => {
    let [mended, claims, held] = [0, 0, 0];
    for (const seed of seeds("planted")) {
      const lab = world(seed, effect);
      const { finalist, claimed } = await search(lab, goal, GOOD);
      const score = (results) => results.reduce((sum, it) => sum + (goal === "tokens" ? -it.tokens : it.solved), 0);
      const [before, after] = (await lab.measure([original, finalist], [...sealed.keys()], 1)).map(score);
      mended += finalist.settings.graph.max_nodes === 7;
      claims += claimed;
      held += claimed && after > before;
    }
    console.info(`scripted, ${goal}: mended in ${mended}, claimed in ${claims} and held in ${held} of ${SEARCHES}`);
    expect(mended).toBeGreaterThanOrEqual(0.9 * SEARCHES);
    expect(claims).toBeGreaterThan(SEARCHES / 3);
    expect(held).toBeGreaterThanOrEqual(0.98 * claims);
  },
);

test("a cheaper edit that loses 20 points is seldom claimed", async () => {
  let claims = 0;
  for (const seed of seeds("harm"))
    claims += (await search(world(seed, { saving: 0.5, points: -20 }), "tokens", GOOD)).claimed;
  expect(claims).toBeLessThanOrEqual(0.05 * SEARCHES);
});

test("a race that runs out of budget is decided on the blocks that were paid for", async () => {
  const lab = world("short", { saving: 0.6 });
  const { measure } = lab;
  lab.measure = (versions, ids, round) =>
    ids.length > 60 ? Promise.reject(new OutOfBudget()) : measure(versions, ids, round);
  const candidates = [editOf(0), GOOD].map((edit) => applyEdit(original, edit, () => false));
  const placings = await race({ incumbent: original, candidates, tasks: [...train.keys()], round: 1 }, lab, "tokens");
  expect(placings).toMatchObject([
    { version: candidates[1], dropped: null, contrast: { tasks: 54 } },
    { version: candidates[0] },
  ]);
});

test("the sign test is the exact binomial tail", () => {
  expect(signTest(6, 0)).toBeCloseTo(1 / 64, 12);
  expect(signTest(9, 3)).toBeCloseTo(299 / 4096, 12);
  expect(signTest(0, 0)).toBe(1);
});
