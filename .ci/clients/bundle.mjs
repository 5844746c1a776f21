// node bundle.mjs FOLDER URL: starts an unpacked MCP bundle as a desktop client would, and reads through it.
import assert from "node:assert/strict";
import {readFileSync} from "node:fs";
import {getMcpConfigForManifest} from "@anthropic-ai/mcpb";
import {Client} from "@modelcontextprotocol/sdk/client/index.js";
import {StdioClientTransport} from "@modelcontextprotocol/sdk/client/stdio.js";

const [folder, url] = process.argv.slice(2);
const config = await getMcpConfigForManifest({
  manifest: JSON.parse(readFileSync(`${folder}/manifest.json`)),
  extensionPath: folder, systemDirs: {HOME: folder}, userConfig: {server_url: url}, pathSeparator: "/",
});
const client = new Client({name: "check", version: "1"});
await client.connect(new StdioClientTransport(config));
try {
  assert.ok((await client.listTools()).tools.length <= 40);
  assert.ok((await client.callTool({name: "GetEndpoints", arguments: {endpointUrl: url}})).structuredContent.endpoints.length > 0);
  console.log("ok bundle");
} finally {
  await client.close();
}
