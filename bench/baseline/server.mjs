// The least that an MCP server on the Node stack can be: one session, no policy, no checks.
import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import { AttributeIds, OPCUAClient } from "node-opcua-client";
import { z } from "zod";

// node-opcua logs to standard output, which is the protocol's.
console.log = console.error;

let connecting;
const session = () =>
  (connecting ??= (async () => {
    const client = OPCUAClient.create({ endpointMustExist: false });
    await client.connect(process.argv[2]);
    return client.createSession();
  })());

const sample = (read) => ({
  value: read.value.value,
  statusCode: read.statusCode.name,
  sourceTimestamp: read.sourceTimestamp,
});
const reply = (json) => ({ content: [{ type: "text", text: JSON.stringify(json) }], structuredContent: json });

const server = new McpServer({ name: "baseline", version: "1" });
server.registerTool("ReadValue", { description: "Reads a value.", inputSchema: { nodeId: z.string() } }, async ({ nodeId }) =>
  reply(sample(await (await session()).read({ nodeId, attributeId: AttributeIds.Value }))),
);
server.registerTool(
  "read_opcua_history",
  { description: "Reads raw history.", inputSchema: { node_id: z.string(), start_time: z.string(), end_time: z.string() } },
  async ({ node_id, start_time, end_time }) => {
    const page = await (await session()).readHistoryValue(node_id, new Date(start_time), new Date(end_time), {
      numValuesPerNode: 5000,
      returnBounds: false,
    });
    return reply({ result: page.historyData.dataValues.map(sample) });
  },
);
process.stdin.on("end", () => process.exit(0));
await server.connect(new StdioServerTransport());
