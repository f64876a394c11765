import { json } from "node:stream/consumers";
import { z } from "zod";
import type { Address } from "./address.js";
import { listModels } from "./client.js";
import { connect } from "./connection.js";

const PATIENCE_MS = 10_000;

const llamaProps = z.object({ modalities: z.object({ vision: z.boolean() }) });
const ollamaModel = z.object({ capabilities: z.array(z.string()) });

/**
 * Whether the server says that the model takes no images. Two servers need asking: Ollama 0.24 drops an image and
 * answers all the same, and llama-server refuses it with a 500, whose cost is unknown.
 */
export async function isBlind(address: Address, model: string): Promise<boolean> {
  const signal = AbortSignal.timeout(PATIENCE_MS);
  const models = await listModels(address, signal);
  if (!Array.isArray(models) || models.length === 0) return false;
  const { send, close } = await connect(address);
  const ask = <Told>(schema: z.ZodType<Told>, path: string, body?: string): Promise<Told | null> =>
    send(path, { body, signal })
      .then(async (answer) => schema.parse(await json(answer.body)))
      .catch(() => null);
  try {
    if (models[0]?.owned_by === "llamacpp") return (await ask(llamaProps, "/../props"))?.modalities.vision === false;
    // Ollama's listing does not name it, but gives every model a tag.
    if (!models.every(({ id }) => id.includes(":"))) return false;
    const shown = await ask(ollamaModel, "/../api/show", JSON.stringify({ model }));
    return shown?.capabilities.includes("vision") === false;
  } finally {
    await close();
  }
}
