import fc from "fast-check";
import { expect, test } from "vitest";
import { fingerprint } from "../../src/config/hash.js";
import { remembering } from "../../src/proxy/remember.js";

test("a remembered hash is always the value's own, also among texts that differ only in their middle", () => {
  const { store } = remembering()({ store: fingerprint });
  const middle = fc.constantFrom("a", "b", "c").map((letter) => `${"x".repeat(40)}${letter}${"x".repeat(40)}`);
  const message = fc.oneof(middle, fc.jsonValue()).map((content) => ({ role: "user", content }));
  const property = fc.property(message, (value) => store(value) === fingerprint(value));
  fc.assert(property, { seed: 6, numRuns: 300 });
});

test("a message is stored once while it is remembered, and memory is bounded", () => {
  let stores = 0;
  const { store } = remembering()({ store: () => String(++stores) });
  const hello = () => store({ role: "user", content: "Hello" });
  expect([hello(), hello()]).toEqual(["1", "1"]);
  store({ role: "tool", content: "x".repeat(2 ** 24) });
  expect(hello()).toBe("3");
});
