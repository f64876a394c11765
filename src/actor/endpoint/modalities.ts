import { json } from "node:stream/consumers";
import { z } from "zod";
import type { Address } from "./address.js";
import { connect } from "./connection.js";

const PATIENCE_MS = 10_000;

const llamaProps = z.object({ modalities: z.object({ vision: z.boolean() }) });
const ollamaVersion = z.object({ version: z.string() });
const ollamaModel = z.object({ capabilities: z.array(z.string()) });

/**
 * Whether the server says that the model takes no images. Only two can say so, and both need asking: Ollama 0.24
 * drops an image and answers all the same, and llama-server refuses it with a 500, whose cost is unknown.
 */
export async function isBlind(address: Address, model: string): Promise<boolean> {
  const { send, close } = await connect(address);
  const signal = AbortSignal.timeout(PATIENCE_MS);
  const ask = <Told>(schema: z.ZodType<Told>, path: string, body?: string): Promise<Told | null> =>
    send(`/..${path}`, { body, signal })
      .then(async (answer) => schema.parse(await json(answer.body)))
      .catch(() => null);
  try {
    const [props, isOllama] = await Promise.all([ask(llamaProps, "/props"), ask(ollamaVersion, "/api/version")]);
    if (props) return !props.modalities.vision;
    const shown = isOllama && (await ask(ollamaModel, "/api/show", JSON.stringify({ model })));
    return shown !== null && !shown.capabilities.includes("vision");
  } finally {
    await close();
  }
}
