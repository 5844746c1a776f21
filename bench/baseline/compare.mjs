// Drives our host and server.mjs in turn through the official TypeScript client, and prints the medians as JSON.
//   node compare.mjs URL NODE_ID VALUE OUR_COMMAND...
import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";

const [url, nodeId, expected, ...command] = process.argv.slice(2);
const here = (name) => fileURLToPath(new URL(name, import.meta.url));
const sides = {
  ours: { command: command[0], args: command.slice(1), env: { _JAVA_OPTIONS: process.env._JAVA_OPTIONS } },
  node: { command: process.execPath, args: [here("server.mjs"), url], env: { XDG_CONFIG_HOME: here("config") }, stderr: "ignore" },
};
const [ROUNDS, WARM_UP, READS, CALLERS, OVERLAPPED] = [9, 7000, 3000, 16, 2000];

async function launch(side) {
  // With validation, the client would compile each of our output schemas, and the other server has none.
  const jsonSchemaValidator = { getValidator: () => (data) => ({ valid: true, data }) };
  const client = new Client({ name: "bench", version: "1" }, { jsonSchemaValidator });
  await client.connect(new StdioClientTransport(sides[side]));
  await client.listTools();
  return client;
}

async function read(client) {
  const reply = await client.callTool({ name: "ReadValue", arguments: { nodeId } });
  if (reply.structuredContent?.value !== Number(expected)) throw new Error(JSON.stringify(reply));
}

async function overlap(client) {
  let left = OVERLAPPED;
  await Promise.all(Array.from({ length: CALLERS }, async () => { while (left-- > 0) await read(client); }));
}

const figures = {};
const note = (name, side, value) => ((figures[name] ??= {})[side] ??= []).push(value);

/** Gives each side a turn in each round, so that a drift of the machine meets both alike. */
async function inTurn(warmUps, rounds, work) {
  for (let round = -warmUps; round < rounds; round++) {
    for (const side of Object.keys(sides)) {
      const start = performance.now();
      await work(side, (name) => round >= 0 && note(name, side, performance.now() - start));
    }
  }
}

await inTurn(2, ROUNDS, async (side, lap) => {
  const client = await launch(side);
  lap("list");
  await read(client);
  lap("firstValue");
  await client.close();
});

const clients = { ours: await launch("ours"), node: await launch("node") };
await inTurn(WARM_UP, READS, async (side, lap) => (await read(clients[side]), lap("read")));
for (const [side, client] of Object.entries(clients)) {
  note("memory", side, readFileSync(`/proc/${client.transport.pid}/status`, "utf8").match(/VmRSS:\s*(\d+)/)[1] / 1024);
}
await inTurn(2, 7, async (side, lap) => (await overlap(clients[side]), lap("overlap")));
await Promise.all(Object.values(clients).map((client) => client.close()));

const median = (values) => values.sort((a, b) => a - b)[values.length >> 1];
console.log(JSON.stringify(figures, (key, value) => (Array.isArray(value) ? median(value) : value)));
