import { availableParallelism } from "node:os";
import type { Llama } from "node-llama-cpp";
import { messageOf, UsageError } from "../../config/errors.js";
import { howToInstallOptional } from "../../config/optional.js";

/** llama.cpp, from the optional dependencies. It is never built or downloaded at run time. */
export async function loadLlama(): Promise<Llama> {
  const threads = process.env.HMM_THREADS || null;
  if (threads !== null && !/^[1-9]\d{0,2}$/.test(threads)) {
    throw new UsageError(`HMM_THREADS is "${threads}": expected a number from 1 to 999`);
  }
  try {
    const [{ getLlama, LlamaLogLevel }] = await Promise.all([import("node-llama-cpp"), import("@huggingface/jinja")]);
    const llama = await getLlama({ build: "never", logLevel: LlamaLogLevel.disabled, progressLogs: false });
    llama.maxThreads = threads === null ? Math.min(llama.cpuMathCores, availableParallelism()) : Number(threads);
    return llama;
  } catch (error) {
    const [cause] = messageOf(error).split("\n");
    const fix = `${howToInstallOptional()}, or give --base-url`;
    throw new UsageError(`the embedded actor needs node-llama-cpp (${cause}): ${fix}`);
  }
}
