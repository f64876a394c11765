import type { Redis } from "ioredis";
import { type Answer, answerSchema, decode, keysOf, type News, type Timing } from "./protocol.js";
import { briefly } from "./redis.js";

/** A worker's connections: one for commands, and one that listens. */
export interface Wires {
  readonly client: Redis;
  readonly listener: Redis;
}

/** A worker's line to the coordinator of one run. */
export interface Line {
  /** The attempts that it gives signs of life for. */
  readonly tokens: Set<string>;
  /** Fires when the run has ended, its coordinator has stayed away too long, or the worker is aborted. */
  readonly over: AbortSignal;
  tell(news: News): void;
  /** Repeats itself until there is an answer. Null once the line is over. */
  ask(news: (again: boolean) => News): Promise<Answer | null>;
  close(): Promise<void>;
}

interface Caller {
  readonly run: string;
  readonly worker: string;
  readonly timing: Timing;
  readonly abort?: AbortSignal;
}

/** A report that Redis does not take is not lost: whatever matters is asked again. */
export async function post(
  client: Redis,
  { run, worker }: Pick<Caller, "run" | "worker">,
  news: News,
  ask?: number,
): Promise<void> {
  const report = JSON.stringify({ worker, ask, news });
  await client.xadd(keysOf(run).inbox, "NOMKSTREAM", "*", "report", report).catch(() => null);
}

export async function openLine({ client, listener }: Wires, caller: Caller): Promise<Line> {
  const { timing, abort } = caller;
  const keys = keysOf(caller.run);
  const channels = [keys.over, keys.answers(caller.worker)];
  const ended = new AbortController();
  const over = AbortSignal.any([ended.signal, ...(abort ? [abort] : [])]);
  const tokens = new Set<string>();
  const waiting = new Map<number, (answer: Answer | null) => void>();
  let asked = 0;
  let seen = performance.now();

  const onMessage = (channel: string, text: string): void => {
    if (channel === keys.over) ended.abort();
    const answer = channels.includes(channel) && decode(answerSchema, text);
    if (answer) waiting.get(answer.ask)?.(answer);
  };
  const tell = (news: News): void => void post(client, caller, news);
  const beat = async (): Promise<void> => {
    tell({ type: "here", tokens: [...tokens] });
    const offered = await client.exists(keys.offer).catch(() => null);
    if (offered) seen = performance.now();
    else if ((offered === 0 && tokens.size === 0) || performance.now() - seen > timing.patience) ended.abort();
  };
  const ask: Line["ask"] = async (news) => {
    const number = ++asked;
    void post(client, caller, news(false), number);
    if (over.aborted) return null;
    const again = setInterval(() => post(client, caller, news(true), number), timing.lease / 3);
    const answer = await new Promise<Answer | null>((resolve) => waiting.set(number, resolve));
    clearInterval(again);
    waiting.delete(number);
    return answer;
  };

  await listener.subscribe(...channels);
  listener.on("message", onMessage);
  over.addEventListener("abort", () => {
    for (const resolve of waiting.values()) resolve(null);
  });
  const beating = setInterval(beat, timing.beat);
  void beat();
  const close = async (): Promise<void> => {
    clearInterval(beating);
    listener.off("message", onMessage);
    await briefly(Promise.all([post(client, caller, { type: "leave" }), listener.unsubscribe(...channels)]));
  };
  return { tokens, over, tell, ask, close };
}
