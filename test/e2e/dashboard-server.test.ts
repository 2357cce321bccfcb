import fs from "node:fs";
import http from "node:http";
import { expect, test } from "vitest";
import { World } from "../support/world.js";

test("the dashboard answers only its own page, and an approval covers only what that page showed", async () => {
  const world = new World();
  const { seq } = await world.run([{ id: "a", run: "touch a", gate: "true", human_gate: true }]);
  const ui = world.cli("ui", "--json");
  const url = new URL(JSON.parse(await new Promise<string>((resolve) => ui.stdout.once("data", resolve))).url);
  const own = { authorization: `Bearer ${url.searchParams.get("token")}`, origin: url.origin };
  const ask = (path, headers, body?) =>
    new Promise((resolve, reject) => {
      const options = { host: url.hostname, port: url.port, path, headers, method: body ? "POST" : "GET" };
      http
        .request(options, async (response) => resolve(`${response.statusCode} ${(await response.toArray()).join("")}`))
        .on("error", reject)
        .end(body && JSON.stringify(body));
    });
  const choice = { run: "r1", task: "a", verb: "approve", at: seq, words: "" };

  expect(url.hostname).toBe("127.0.0.1");
  for (const path of ["/", "/api/pulse", "/api/overview?token=guess", "/nothing"])
    expect(await ask(path, {})).toMatch(/^401/);
  expect(await ask("/api/pulse", { ...own, host: `example.invalid:${url.port}` })).toMatch(/^403/);
  expect(await ask("/api/pulse", { ...own, origin: "http://example.invalid" })).toMatch(/^403/);
  expect(await ask("/api/decision", { authorization: own.authorization }, choice)).toMatch(/^403/);
  expect(await ask("/api/decision", { origin: own.origin }, choice)).toMatch(/^401/);
  for (const path of [
    "overview?at=0",
    "overview?at=x",
    "overview?at=999",
    "pulse?run=../r1",
    "blob?name=../events.jsonl",
  ]) {
    expect(await ask(`/api/${path}`, own)).toMatch(/^400/);
  }
  expect(await ask("/api/constructor", own)).toMatch(/^404/);
  expect(await ask("/api/decision", own, { ...choice, words: "x".repeat(300_000) })).toMatch(/^413/);
  expect(await ask("/api/decision", own, { ...choice, at: 1 })).toMatch(/^400/);
  expect(await world.json("ui", "--port", url.port)).toMatchObject({
    exit: 2,
    error: expect.stringContaining("Choose another"),
  });

  expect(await ask("/api/decision", own, { ...choice, verb: "retry" })).toMatch(/^200/);
  expect((await world.cli("resume")).exitCode).toBe(3);
  expect(await ask("/api/decision", own, choice)).toMatch(/^400 .*moved on since you looked/);
  expect(world.events("task.approved")).toEqual([]);

  fs.appendFileSync(world.logFile(), "rubbish\n");
  expect(await ask("/api/pulse", own)).toMatch(/^200 .*The log is damaged/);
  ui.kill("SIGINT");
  expect((await ui).exitCode).toBe(0);
});
