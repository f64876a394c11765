import { once } from "node:events";
import { type Command, InvalidArgumentError } from "commander";
import type { ProxyOptions } from "../proxy/proxy.js";
import { print, remark } from "../terminal/text.js";
import { onInterrupt } from "./interrupt.js";

export function register(program: Command): void {
  program
    .command("proxy")
    .description("put an arm between the agent that you use and its endpoint, and meter every call")
    .option("--arm <name>", "an arm, by name or path", "native")
    .option("--base-url <url>", "an OpenAI-compatible endpoint (default: OPENAI_BASE_URL)")
    .option("--model <id>", "the model at that endpoint")
    .option("--actor <name>", "a profile's name or file, for its address, model, time limit and prices")
    .option("--host <name>", "pi, codex, dsh, qwen-code or a host's file (default: told from each conversation)")
    .option("--port <n>", "the port on 127.0.0.1 (default: a free one)", port)
    .option("--out <dir>", "the run directory (default: runs/proxy)")
    .addHelpText(
      "after",
      "\nExample:\n  hmm proxy --arm chisel --base-url http://localhost:8000/v1 --model Qwen/Qwen3.5-4B --port 8787",
    )
    .action(proxy);
}

async function proxy(options: ProxyOptions): Promise<void> {
  const [{ startProxy }, { markLatest }] = await Promise.all([
    import("../proxy/proxy.js"),
    import("../ledger/latest.js"),
  ]);
  const { url, key, dir, arm, close } = await startProxy(options, remark);
  markLatest(dir);
  const { drain, abort } = onInterrupt(remark);
  print(`OPENAI_BASE_URL=${url}\nOPENAI_API_KEY=${key}`);
  remark(`Recording the arm ${arm} in ${dir}. Press Ctrl-C to stop.`);
  await Promise.race([drain, abort].flatMap((signal) => (signal ? [once(signal, "abort")] : [])));
  await close(abort);
  const [{ writeAggregate }, { summarize }] = await Promise.all([
    import("../evidence/aggregate.js"),
    import("../proxy/summary.js"),
  ]);
  print(summarize(await writeAggregate(dir), arm));
}

function port(text: string): number {
  if (!/^\d+$/.test(text) || Number(text) > 65_535) throw new InvalidArgumentError("Expected a port from 0 to 65535.");
  return Number(text);
}
