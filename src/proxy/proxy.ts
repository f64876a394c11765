import { chmodSync, existsSync } from "node:fs";
import { join } from "node:path";
import { textOf } from "../actor/content.js";
import { withoutPath } from "../actor/endpoint/address.js";
import { type ActorChoice, loadProfile, type Profile } from "../actor/profile.js";
import type { ChatRequest } from "../actor/types.js";
import { type LoadedArm, loadArm } from "../arms/load.js";
import { messageOf, UsageError } from "../config/errors.js";
import { fingerprint } from "../config/hash.js";
import { brief } from "../config/objects.js";
import { shippedNames } from "../config/yaml.js";
import { type HostFile, readHost } from "../hosts/file.js";
import { openDirectory, type Plan } from "../run/directory.js";
import { listen } from "../wire/server.js";
import { Conversations } from "./conversations.js";
import { Episode } from "./episode.js";
import { remembering } from "./remember.js";
import { openUpstream } from "./upstream.js";

export interface ProxyOptions extends Omit<ActorChoice, "dialect"> {
  readonly arm: string;
  readonly host?: string;
  readonly port?: number;
  readonly out?: string;
}

export interface Running {
  readonly url: string;
  readonly key: string;
  readonly dir: string;
  readonly arm: string;
  /** Lets the requests under way finish, unless `abort` fires, and closes the ledger. */
  close(abort?: AbortSignal): Promise<void>;
}

/** Puts an arm between any client and an endpoint. `note` hears, once each, of what the user would want to know. */
export async function startProxy(options: ProxyOptions, note: (text: string) => void = () => {}): Promise<Running> {
  const { port = 0, out: dir = join("runs", "proxy") } = options;
  const arm = await loadArm(options.arm);
  if (arm.record.settings.one_call)
    throw new UsageError(`the arm ${arm.name} uses no tools, so it cannot serve a host`);
  const host = options.host === undefined ? null : readHost(options.host);
  const profile = await loadProfile(options);
  const { source: address, model } = profile;
  if (address.kind !== "endpoint") throw new UsageError(`the actor "${profile.name}" runs inside hmm: give --base-url`);
  const route = { address, upstream: await openUpstream(address, profile.call_timeout_s) };
  const server = await listen({ port }, model).catch((error: unknown) => {
    throw new UsageError(`cannot listen on port ${port} (${messageOf(error)}): choose another --port`);
  });
  const fresh = !existsSync(dir);
  const directory = await openDirectory(dir, planOf(arm, host, profile)).catch(async (error: unknown) => {
    await server.close();
    throw error;
  });
  // Its transcripts will hold whatever the agent reads.
  if (fresh) chmodSync(dir, 0o700);

  const { books, writer } = directory.chain(arm.name);
  const noteOnce = onceEach(note);
  const hostOf = host ? () => host : recognizer(noteOnce);
  const quick = remembering();
  let count = books.episodes.size;
  const conversations = new Conversations((first) => {
    const task = `${first ? "turn" : "side"}/${++count}`;
    const journal = quick(writer.journal({ arm: arm.name, task, repeat: 1, attempt: 1 }));
    return new Episode(journal, route, first && { arm, host: hostOf(first) });
  });
  const { key } = server.admit((exchange) => {
    const asked = exchange.request.model;
    if (asked !== model)
      noteOnce("model", `A client asks for the model ${brief(asked)}, not ${model}. Its choice stands.`);
    return conversations.answer(exchange);
  });
  const close: Running["close"] = async (abort) => {
    await server.close(abort);
    await route.upstream.close();
    conversations.close();
    directory.close();
  };
  return { url: `http://127.0.0.1:${server.port}/v1`, key, dir, arm: arm.name, close };
}

/** Finds the shipped host whose system text a request has. To guess from tool names could read a failure as a success. */
function recognizer(note: ReturnType<typeof onceEach>): (request: ChatRequest) => HostFile | null {
  const hosts = shippedNames("hosts").map(readHost);
  return ({ messages: [first] }) => {
    const system = first?.role === "system" || first?.role === "developer" ? textOf(first.content).slice(0, 1000) : "";
    const host = hosts.find(({ recognize }) => recognize?.test(system)) ?? null;
    const unknown =
      "The host is not one that hmm knows, so it cannot read exit codes, and no graph can run. Name it with --host.";
    note(`host ${host?.name}`, host ? `The host is ${host.name}.` : unknown);
    return host;
  };
}

function onceEach(note: (text: string) => void): (topic: string, text: string) => void {
  const told = new Set<string>();
  return (topic, text) => {
    if (!told.has(topic)) note(text);
    told.add(topic);
  };
}

/** Traffic has no tasks, so its directory gives costs, but no success figures and no claim. */
function planOf(arm: LoadedArm, host: HostFile | null, { model, scripted, prices }: Profile): Plan {
  const splits = { train: [], validation: [], test: [], families: {} };
  const experiment: Plan["experiment"] = {
    benchmark: "proxy",
    data_sha256: "",
    protocol: {},
    split: "all",
    limit: null,
    repeats: 1,
    seed: 0,
    epsilon: 0,
    actor: { model: withoutPath(model), dialect: "tools", scripted },
    host: { name: host?.name ?? "any", files: {} },
    sandbox: "none",
    partition: { ...splits, sha256: fingerprint(splits) },
    tasks: [],
  };
  return { experiment, arms: { [arm.name]: arm.record }, prices, earlier_configurations: null };
}
