// Written by `killick setup opencode`, which renews it. Delete this line to make the file your own.
// OpenCode has no hook commands, so this hands its events to `killick hook`.
import { execFile } from "node:child_process"
import { readFile } from "node:fs/promises"
import { fileURLToPath } from "node:url"

const LOOKS = ["read", "grep", "glob"]
const CHANGES = ["edit", "multiedit", "write", "patch", "apply_patch", "bash"]

export const Killick = async ({ client, directory }) => {
  const started = new Set()
  const brokenOff = new Set()

  const run = (event) =>
    new Promise((resolve) => {
      const options = { cwd: directory, timeout: 15_000, windowsHide: true }
      const { stdin } = execFile("killick", ["hook"], options, (_, output) => resolve(output))
      stdin.on("error", () => {}).end(JSON.stringify({ host: "opencode", cwd: directory, ...event }))
    })

  const hook = async (id, hook_event_name, fields) => {
    try {
      const { parentID } = (await client.session.get({ path: { id } })).data
      const who = parentID ? { session_id: parentID, agent_id: id } : { session_id: id }
      // A subagent's doubts are put to its parent.
      if (parentID && hook_event_name === "Stop") return {}
      return JSON.parse(await run({ hook_event_name, ...who, ...fields }))
    } catch {
      return {} // A killick that is missing or fails blocks nothing.
    }
  }

  const contextFor = async (session, name, fields) => {
    const replies = []
    if (!started.has(session)) {
      started.add(session)
      replies.push(await hook(session, "SessionStart", { source: crypto.randomUUID() }))
    }
    replies.push(await hook(session, name, fields))
    return replies.flatMap((each) => each.hookSpecificOutput?.additionalContext ?? []).join("\n")
  }

  const callOf = ({ tool, callID }, args) => ({ tool_name: tool, tool_input: args, tool_use_id: callID })

  const stop = async (id) => {
    const { reason } = await hook(id, "Stop", { stop_hook_active: brokenOff.delete(id) })
    if (!reason) return
    // The request must not move the conversation to another agent or model.
    const { data: messages } = await client.session.messages({ path: { id } })
    const { agent, model } = messages.findLast(({ info }) => info.role === "user").info
    const body = { agent, model, parts: [{ type: "text", text: reason }] }
    await client.session.promptAsync({ path: { id }, body })
  }

  return {
    // An AGENTS.md that setup made for another host would hide the project's CLAUDE.md.
    config: async (config) => {
      const inProject = (name) => fileURLToPath(new URL(`../../${name}`, import.meta.url))
      const notes = await readFile(inProject("AGENTS.md"), "utf8").catch(() => "")
      if (!notes.startsWith("Follow the instructions in CLAUDE.md.")) return
      config.instructions = [...(config.instructions ?? []), inProject("CLAUDE.md")]
    },
    "chat.message": async ({ sessionID }, { message, parts }) => {
      const typed = parts.filter((each) => each.type === "text" && !each.synthetic)
      if (!typed.length) return
      const prompt = typed.map((each) => each.text).join("\n")
      const text = await contextFor(sessionID, "UserPromptSubmit", { prompt, prompt_id: message.id })
      const id = `${parts.at(-1).id}k`
      if (text) parts.push({ id, sessionID, messageID: message.id, type: "text", text, synthetic: true })
    },
    "tool.execute.before": async (call, { args }) => {
      if (!CHANGES.includes(call.tool)) return
      const { hookSpecificOutput: reply } = await hook(call.sessionID, "PreToolUse", callOf(call, args))
      if (reply?.permissionDecision) throw new Error(reply.permissionDecisionReason)
    },
    "tool.execute.after": async (call, result) => {
      if (![...LOOKS, ...CHANGES].includes(call.tool)) return
      const exit_code = result.metadata?.exit
      const tool_response = exit_code ? { exit_code, output: result.output } : undefined
      const fields = { ...callOf(call, call.args), tool_response }
      const text = await contextFor(call.sessionID, "PostToolUse", fields)
      if (text) result.output += `\n\n${text}`
    },
    event: async ({ event: { type, properties } }) => {
      if (type === "session.compacted") started.delete(properties.sessionID)
      if (type === "session.error") brokenOff.add(properties.sessionID)
      if (type === "session.idle") await stop(properties.sessionID).catch(() => {})
    },
  }
}
