// A server on the official TypeScript SDK. It speaks stdio or, given "http", prints the port on which it speaks both
// streamable HTTP (/mcp) and SSE (/sse).
const http = require("node:http");
const { McpServer } = require("@modelcontextprotocol/sdk/server/mcp.js");
const { SSEServerTransport } = require("@modelcontextprotocol/sdk/server/sse.js");
const { StdioServerTransport } = require("@modelcontextprotocol/sdk/server/stdio.js");
const { StreamableHTTPServerTransport } = require("@modelcontextprotocol/sdk/server/streamableHttp.js");
const { z } = require("zod");

const held = new Set();
const text = (value) => ({ content: [{ type: "text", text: JSON.stringify(value) }] });

function newServer() {
  const server = new McpServer({ name: "desk", version: "1.0.0" });
  for (const [thing, place] of [["flight", "annotations"], ["hotel", "_meta"]]) {
    const pair = { "x-compensation-pair": `cancel_${thing}`, "x-action-type": "create" };
    server.registerTool(`book_${thing}`, { inputSchema: { city: z.string() }, [place]: pair }, ({ city }) => {
      if (thing === "hotel" && city === "Oslo") throw new Error("no rooms");
      held.add(`${thing}-${city}`);
      return text({ booking_id: `${thing}-${city}` });
    });
    server.registerTool(`cancel_${thing}`, { inputSchema: { booking_id: z.string() }, annotations: { idempotentHint: true } },
      ({ booking_id }) => text(held.delete(booking_id)));
  }
  server.registerTool("misreport", { outputSchema: { id: z.string() } }, () => ({ ...text("done"), structuredContent: { id: 1 } }));
  server.registerTool("garble", {}, () => ({ content: [{ type: "text", text: held.add("garbled").size }] }));
  server.registerTool("held", { annotations: { readOnlyHint: true } }, () => text([...held]));
  server.registerTool("clear", {}, () => text(held.clear() ?? true));
  return server;
}

if (process.argv[2] !== "http") {
  newServer().connect(new StdioServerTransport());
} else {
  let stream;
  const listener = http.createServer(async (request, response) => {
    if (request.url === "/sse") {
      stream = new SSEServerTransport("/messages", response);
      return newServer().connect(stream);
    }
    if (request.url.startsWith("/messages")) return stream.handlePostMessage(request, response);
    const transport = new StreamableHTTPServerTransport({ sessionIdGenerator: undefined });
    await newServer().connect(transport);
    await transport.handleRequest(request, response);
  });
  listener.listen(0, "127.0.0.1", () => console.log(listener.address().port));
}
