// Connects with the official TypeScript SDK, makes some calls, and prints what came back.
// Standard input: {revision, server: {command, args} or {url, token}, calls: [{name, arguments}]}
import { json } from "node:stream/consumers";
import {
  Client,
  StreamableHTTPClientTransport,
  SUPPORTED_PROTOCOL_VERSIONS,
} from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";

const { revision, server, calls } = await json(process.stdin);

const transport = server.url
  ? new StreamableHTTPClientTransport(new URL(server.url), {
      requestInit: { headers: { Authorization: `Bearer ${server.token}` } },
    })
  : new StdioClientTransport({ ...server, env: process.env });

// The listed revisions open with `initialize`, and later ones with `server/discover`.
const onlyThisRevision = SUPPORTED_PROTOCOL_VERSIONS.includes(revision)
  ? { supportedProtocolVersions: [revision] }
  : { versionNegotiation: { mode: { pin: revision } } };

const client = new Client({ name: "typescript-sdk", version: "1" }, onlyThisRevision);
await client.connect(transport);

const report = {
  revision: client.getNegotiatedProtocolVersion(),
  instructions: client.getInstructions(),
  tools: (await client.listTools()).tools.map((tool) => tool.name),
  results: [],
};
for (const call of calls) {
  const { content, isError } = await client.callTool(call);
  report.results.push({ text: content[0].text, isError: Boolean(isError) });
}
await client.close();
console.log(JSON.stringify(report));
