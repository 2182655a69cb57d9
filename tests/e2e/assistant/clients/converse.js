// Connects with one of the official MCP clients, makes the calls on stdin, and prints what came.
// Usage: node converse.js current|handshake|sdk
import { json } from 'node:stream/consumers';

const which = process.argv[2];
const { Client, StreamableHTTPClientTransport } =
  which === 'sdk'
    ? {
        ...(await import('@modelcontextprotocol/sdk/client/index.js')),
        ...(await import('@modelcontextprotocol/sdk/client/streamableHttp.js')),
      }
    : await import('@modelcontextprotocol/client');

const transport = new StreamableHTTPClientTransport(new URL('/api/mcp', process.env.MILLRACE_URL), {
  requestInit: { headers: { Authorization: `Bearer ${process.env.MILLRACE_TOKEN}` } },
});
const options = which === 'current' ? { versionNegotiation: { mode: 'auto' } } : {};
const client = new Client({ name: 'tests', version: '1' }, options);
const troubles = [];
client.onerror = (error) => troubles.push(error.message);
await client.connect(transport);

const { tools } = await client.listTools();
const results = [];
for (const [name, given] of await json(process.stdin)) {
  results.push(await client.callTool({ name, arguments: given }));
}
const version = transport.protocolVersion;
console.log(
  JSON.stringify({ version, server: client.getServerVersion(), tools, results, troubles }),
);
await client.close();
