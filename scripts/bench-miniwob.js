// Times the same episodes in hmm and in the official package, each as a whole process, by turns:
//
//   python3 -m venv /tmp/peer && /tmp/peer/bin/pip install miniwob==1.1.0     (and apt-get install chromium-driver)
//   node scripts/bench-miniwob.js /tmp/peer/bin/python
//
// `node scripts/bench-miniwob.js memory` plays 1,000 episodes and prints the memory of hmm and its browser.
import { readdirSync, readFileSync } from "node:fs";
import { loadavg } from "node:os";

const TASKS = ["click-button", "click-checkboxes", "enter-text", "login-user"];
const SEEDS = 8;
const ROUNDS = 5;
/** An empty corner, so that the episode goes on and both sides must look again. */
const CORNER = [155, 205];

const PEER = `
import gymnasium, miniwob, numpy
gymnasium.register_envs(miniwob)
for task in ${JSON.stringify(TASKS)}:
    env = gymnasium.make(f"miniwob/{task}-v1")
    for seed in range(${SEEDS}):
        env.reset(seed=seed)
        click = env.unwrapped.create_action("CLICK_COORDS", coords=numpy.array(${JSON.stringify(CORNER)}, dtype=numpy.float32))
        assert not env.step(click)[2]
    env.close()
`;

const [mode] = process.argv.slice(2);
if (mode === "play") await play(TASKS.length * SEEDS);
else if (mode === "memory") await play(1000, (done) => done % 100 === 50 && console.log(done, memory()));
else if (mode) await race(mode);
else console.error("usage: node scripts/bench-miniwob.js PYTHON_WITH_MINIWOB | memory");

async function play(episodes, onEpisode) {
  const { loadBenchmark } = await import("../dist/bench/load.js");
  const stage = await (await loadBenchmark("miniwob-all")).start({ sandbox: "none" });
  for (let done = 0; done < episodes; done++) {
    const page = await stage.open(`miniwob/${TASKS[Math.floor(done / SEEDS) % TASKS.length]}/${done % SEEDS}`);
    await page.view();
    const { view } = await page.act({ tool: "click", args: { x: CORNER[0] * 3, y: CORNER[1] * 3 } });
    if (!view) throw new Error("the click ended the episode");
    await page.close();
    onEpisode?.(done + 1);
  }
  await stage.close();
}

async function race(python) {
  const { execa } = await import("execa");
  const where = async (name) => (await execa("which", [name])).stdout;
  const env = { MINIWOB_CHROME_BINARY: await where("chromium"), MINIWOB_CHROMEDRIVER: await where("chromedriver") };
  const sides = {
    miniwob: () => execa(python, ["-c", PEER], { env }),
    hmm: () => execa(process.execPath, [process.argv[1], "play"]),
  };
  const seconds = { miniwob: [], hmm: [] };
  for (let round = 0; round < ROUNDS; round++) {
    for (const [name, run] of Object.entries(sides)) seconds[name].push((await run()).durationMs / 1000);
  }
  const [peer, own] = Object.values(seconds).map((times) => times.sort((a, b) => a - b)[ROUNDS >> 1]);
  console.log(`miniwob ${peer.toFixed(2)} s, hmm ${own.toFixed(2)} s: ${(peer / own).toFixed(2)}x`);
  console.log(`medians of ${ROUNDS}, at a load of ${loadavg()[0].toFixed(1)}`);
}

/** Proportional set sizes, which count a shared page once. */
function memory() {
  const read = (pid, file) => readFileSync(`/proc/${pid}/${file}`, "utf8");
  const megabytes = (pid) => Number(/^Pss: +(\d+)/m.exec(read(pid, "smaps_rollup"))?.[1] ?? 0) / 1024;
  const childrenOf = (pid) =>
    readdirSync(`/proc/${pid}/task`).flatMap((task) => read(pid, `task/${task}/children`).match(/\d+/g) ?? []);
  const below = (pid) => childrenOf(pid).reduce((sum, child) => sum + megabytes(child) + below(child), 0);
  return `hmm ${megabytes(process.pid).toFixed(0)} MB, browser ${below(process.pid).toFixed(0)} MB`;
}
