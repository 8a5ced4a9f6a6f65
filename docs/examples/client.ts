// Recalls from a shared killick endpoint, after saving CLAIM if there is one.
//
//   npm init --yes && npm pkg set type=module
//   npm install @modelcontextprotocol/client@2 typescript@6 @types/node@20
//   npx tsc client.ts --strict --module nodenext --types node
//   KILLICK_URL=... KILLICK_KEY=... node client.js QUERY [CLAIM [ANCHOR]...]
import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";

function setting(name: string): string {
  const value = process.env[name];
  if (!value) throw new Error(`${name} is not set`);
  return value;
}

async function call(client: Client, name: string, args: Record<string, unknown>): Promise<string> {
  const { content, isError } = await client.callTool({ name, arguments: args });
  const text = content.map((part) => (part.type === "text" ? part.text : "")).join("");
  if (isError) throw new Error(text);
  return text;
}

const [query, claim, ...anchors] = process.argv.slice(2);
const client = new Client({ name: "example", version: "1" });
try {
  await client.connect(
    new StreamableHTTPClientTransport(new URL(setting("KILLICK_URL")), {
      requestInit: { headers: { Authorization: `Bearer ${setting("KILLICK_KEY")}` } },
    }),
  );
  if (claim) console.log(await call(client, "remember", { claim, anchors }));
  console.log(await call(client, "recall", { query }));
} catch (error) {
  console.error(error instanceof Error ? error.message : error);
  process.exitCode = 1;
} finally {
  await client.close();
}
