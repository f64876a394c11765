// Plain JavaScript, so that scripts/bench-queue.js can use it too.
import { once } from "node:events";
import { createServer } from "node:net";
import { execa } from "execa";
import { Redis } from "ioredis";

/** Debian's redis-tools holds the server under another name. HMM_REDIS_SERVER names any other, such as Valkey's. */
const PROGRAM = process.env.HMM_REDIS_SERVER || "redis-check-rdb";

/** A real server on loopback that keeps nothing on disk, so `start` after `stop` gives an empty one. */
export async function startRedis({ password } = {}) {
  const port = await freePort();
  const flags = [
    "--port",
    String(port),
    "--bind",
    "127.0.0.1",
    "--save",
    "",
    ...(password ? ["--requirepass", password] : []),
  ];
  let child;
  const start = async () => {
    child = execa(PROGRAM, flags, { argv0: "redis-server", reject: false });
    const ready = new Promise((resolve) =>
      child.stdout.on("data", (text) => /ready to accept/i.test(text) && resolve()),
    );
    const ended = await Promise.race([ready, child]);
    if (ended) throw new Error(`${PROGRAM} did not start (scripts/test installs it): ${ended.message}`);
  };
  const stop = async () => {
    child.kill("SIGKILL");
    await child;
  };
  /** Runs `use` with a client of its own. */
  const ask = async (use) => {
    const client = new Redis({ host: "127.0.0.1", port, password });
    return Promise.resolve(use(client)).finally(() => client.disconnect());
  };
  await start();
  const url = `redis://${password ? `:${encodeURIComponent(password)}@` : ""}127.0.0.1:${port}`;
  return { url, start, stop, ask, freeze: () => child.kill("SIGSTOP") };
}

async function freePort() {
  const server = createServer();
  await once(server.listen(0, "127.0.0.1"), "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return port;
}
