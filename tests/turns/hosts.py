"""How to start each real host against the scripted model, and how that model calls its tools."""

# ruff: noqa: RUF012

import json

from tests.turns.model import URL


def call(tool, arguments):
    return {"tool": tool, "input": arguments}


class Host:
    window = 200_000
    """The tokens that its model takes."""
    compacts_within_a_turn = True
    environment = {}

    def settings(self, project):
        """The user's own files, by their paths in the home folder."""
        return {}


class Claude(Host):
    name = "claude"
    window = 1_000_000
    environment = {
        "ANTHROPIC_BASE_URL": URL,
        "ANTHROPIC_API_KEY": "scripted",
        "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
        "MCP_TIMEOUT": "120000",
    }

    def settings(self, project):
        return {".claude/settings.json": json.dumps({"enableAllProjectMcpServers": True})}

    def command(self, prompt):
        return ["claude", "-p", prompt, "--allowedTools=Bash,Edit,Read"]

    def shell(self, command):
        return call("Bash", {"command": command})

    def read(self, file):
        return call("Read", {"file_path": file})

    def edit(self, file, old, new):
        return call("Edit", {"file_path": file, "old_string": old, "new_string": new})


class Codex(Host):
    name = "codex"

    def settings(self, project):
        return {
            ".codex/config.toml": f"""
                model = "gpt-5.5"
                model_provider = "scripted"
                model_context_window = {self.window}
                sandbox_mode = "danger-full-access"
                check_for_update_on_startup = false
                analytics.enabled = false
                features.plugins = false
                model_providers.scripted = {{ name = "scripted", base_url = "{URL}/v1" }}
                projects."{project}".trust_level = "trusted"
            """
        }

    def command(self, prompt):
        # The flag stands for a person's word in `/hooks`.
        return ["codex", "exec", "--dangerously-bypass-hook-trust", prompt]

    def shell(self, command):
        return call("exec_command", {"cmd": command, "yield_time_ms": 30_000})

    def read(self, file):
        return self.shell(f"sed -n 1,40p {file}")

    def edit(self, file, old, new):
        patch = f"*** Begin Patch\n*** Update File: {file}\n@@\n-{old}\n+{new}\n*** End Patch\n"
        return call("apply_patch", patch)


class Copilot(Host):
    name = "copilot"
    environment = {
        "COPILOT_OFFLINE": "true",
        "COPILOT_MODEL": "gpt-5.4",
        "COPILOT_PROVIDER_BASE_URL": f"{URL}/v1",
        "COPILOT_PROVIDER_WIRE_API": "responses",
        "COPILOT_PROVIDER_MAX_PROMPT_TOKENS": str(Host.window),
    }
    edit = Codex.edit

    def command(self, prompt):
        return ["copilot", "--trust-folder", "--allow-all-tools", "--prompt", prompt]

    def shell(self, command):
        return call("bash", {"command": command, "description": "A step"})

    def read(self, file):
        return call("view", {"path": file})


class Gemini(Host):
    name = "gemini"
    window = 1_000_000
    compacts_within_a_turn = False
    environment = {
        "GOOGLE_GEMINI_BASE_URL": URL,
        "GEMINI_API_KEY": "scripted",
        "GEMINI_CLI_TRUST_WORKSPACE": "true",
        "GEMINI_CLI_NO_RELAUNCH": "true",
    }

    def settings(self, project):
        settings = {
            "security": {"auth": {"selectedType": "gemini-api-key"}},
            "privacy": {"usageStatisticsEnabled": False},
        }
        return {".gemini/settings.json": json.dumps(settings)}

    def command(self, prompt):
        return ["gemini", "--model=gemini-2.5-pro", "--approval-mode=yolo", "--prompt", prompt]

    def shell(self, command):
        return call("run_shell_command", {"command": command})

    def read(self, file):
        return call("read_file", {"file_path": file})

    def edit(self, file, old, new):
        change = {"old_string": old, "new_string": new, "instruction": "A step"}
        return call("replace", {"file_path": file, **change})


class OpenCode(Host):
    name = "opencode"
    environment = {
        "OPENCODE_DISABLE_MODELS_FETCH": "1",
        "OPENCODE_DISABLE_AUTOUPDATE": "1",
        "OPENCODE_DISABLE_LSP_DOWNLOAD": "1",
        "npm_config_offline": "true",
    }

    def settings(self, project):
        model = {"limit": {"context": self.window, "output": 8_000}}
        provider = {
            "npm": "@ai-sdk/anthropic",
            "options": {"baseURL": f"{URL}/v1", "apiKey": "scripted"},
            "models": {"model": model},
        }
        settings = {
            "provider": {"scripted": provider},
            "model": "scripted/model",
            "snapshot": False,
        }
        return {".config/opencode/opencode.json": json.dumps(settings)}

    def command(self, prompt):
        # On its own, `run` ends with the first answer. The server stays, as in everyday use.
        lines = """
            exec 3< <(opencode serve --port 8019) && grep --max-count=1 listening <&3
            opencode run --attach http://127.0.0.1:8019 "$@"
        """
        return ["bash", "-c", lines, "bash", *prompt.split()]

    def shell(self, command):
        return call("bash", {"command": command, "description": "A step"})

    def read(self, file):
        return call("read", {"filePath": file})

    def edit(self, file, old, new):
        return call("edit", {"filePath": file, "oldString": old, "newString": new})


HOSTS = {each.name: each for each in (Claude(), Codex(), Copilot(), Gemini(), OpenCode())}
