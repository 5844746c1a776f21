// node http.mjs JAR: the official TypeScript clients and conformance suite against `serve --http`.
import assert from "node:assert/strict";
import {execFile, spawn} from "node:child_process";
import {createHash, randomUUID} from "node:crypto";
import {once} from "node:events";
import {mkdtempSync, rmSync, writeFileSync} from "node:fs";
import http from "node:http";
import {tmpdir} from "node:os";
import {join} from "node:path";
import {createInterface} from "node:readline";
import {promisify} from "node:util";
import * as v2 from "@modelcontextprotocol/client";
import {Client} from "@modelcontextprotocol/sdk/client/index.js";
import {StreamableHTTPClientTransport} from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import {ElicitRequestSchema} from "@modelcontextprotocol/sdk/types.js";

// The other scenarios ask for the suite's own test tools, or for features that we do not announce.
const SCENARIOS = ["server-initialize", "ping", "logging-set-level", "tools-list", "resources-list", "prompts-list",
  "server-sse-multiple-streams", "dns-rebinding-protection"];
const nodeId = "nsu=urn:opcua-mcp:demo;s=Line1.Oven.Setpoint";
const token = randomUUID();
const folder = mkdtempSync(join(tmpdir(), "opcua-mcp-"));

// The suite cannot send a token, so this adds one and passes everything else on as it is.
let url;
const proxy = http.createServer((request, response) => request.pipe(
  http.request(new URL(request.url, url), {method: request.method, headers: {...request.headers, authorization: `Bearer ${token}`}},
    answer => answer.pipe(response.writeHead(answer.statusCode, answer.headers)))));
await once(proxy.listen(0, "127.0.0.1"), "listening");
const front = `http://127.0.0.1:${proxy.address().port}`;

const tokenSha256 = createHash("sha256").update(token).digest("hex");
writeFileSync(join(folder, "site.yaml"), JSON.stringify(
  {http: {origins: [front], users: {anna: {tokenSha256, servers: ["demo"], allow: ["plant", "project"]}}}}));
const host = spawn("java", ["-XX:TieredStopAtLevel=1", "-jar", process.argv[2], "serve", "--http", "127.0.0.1:0", "--demo", "--no-env",
  "--config", join(folder, "site.yaml"), "--state-dir", folder], {stdio: ["ignore", "pipe", "inherit"]});
const ended = once(host, "exit");

async function exercise(name, client, Transport, elicitation, value, call) {
  let questions = 0;
  client.setRequestHandler(elicitation, async () => (questions++, {action: "accept", content: {approve: true}}));
  await client.connect(new Transport(url, {requestInit: {headers: {Authorization: `Bearer ${token}`}}}));
  assert.ok((await client.listTools()).tools.length > 20);
  assert.match((await client.readResource({uri: "opcua://sessions"})).contents[0].text, /demo/);
  assert.equal((await call({name: "WriteValue", arguments: {nodeId, value}})).isError, false);
  assert.equal(questions, 1);
  assert.equal((await call({name: "ReadValue", arguments: {nodeId}})).structuredContent.value, value);

  const stop = new AbortController();
  await assert.rejects(call({name: "WatchValues", arguments: {nodeIds: [nodeId], durationSeconds: 40}},
    {signal: stop.signal, onprogress: () => stop.abort()}));
  assert.ok(stop.signal.aborted, "progress arrived");
  const metrics = async () => (await fetch(`${front}/metrics`)).text();
  for (let tries = 0; !(await metrics()).includes("opcua_mcp_calls_in_flight 0"); tries++) {
    assert.ok(tries < 100, "the cancelled call ends");
    await new Promise(resolve => setTimeout(resolve, 100));
  }
  console.log(`ok ${name}, protocol ${client.getNegotiatedProtocolVersion?.() ?? client.transport.protocolVersion}`);
  await client.close();
}

try {
  const [line] = await Promise.race([once(createInterface(host.stdout), "line"), ended]);
  url = new URL(String(line).match(/http\S+/)[0]);
  const info = {name: "check", version: "1"};
  const capabilities = {elicitation: {form: {}}};
  const first = new Client(info, {capabilities});
  await exercise("client 1", first, StreamableHTTPClientTransport, ElicitRequestSchema, 171, (params, options) => first.callTool(params, undefined, options));
  for (const [mode, value] of [["legacy", 172], ["auto", 173]]) {
    const second = new v2.Client(info, {capabilities, versionNegotiation: {mode}});
    await exercise(`client 2, ${mode}`, second, v2.StreamableHTTPClientTransport, "elicitation/create", value, (params, options) => second.callTool(params, options));
  }
  for (const scenario of SCENARIOS) {
    const {stdout} = await promisify(execFile)(join(import.meta.dirname, "node_modules/.bin/conformance"),
      ["server", "--url", `${front}/mcp`, "--scenario", scenario], {cwd: folder});
    assert.match(stdout, /Passed: [1-9]\d*\/\d+, 0 failed/);
    console.log(`ok ${scenario}: ${stdout.match(/Passed: .*/)[0]}`);
  }
} finally {
  proxy.close();
  proxy.closeAllConnections();
  host.kill();
  await ended;
  rmSync(folder, {recursive: true});
}
