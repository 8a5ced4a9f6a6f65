"""The tools and prompts on the official SDK, for any transport."""

from collections.abc import Awaitable, Callable, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import jsonschema
from mcp import MCPError, types
from mcp.server.context import ServerRequestContext
from mcp.server.lowlevel import Server

from killick.base.version import VERSION
from killick.mcp.keys import SOURCE_PREFIX
from killick.mcp.limits import bounded
from killick.mcp.prompts import PROMPTS
from killick.mcp.roots import ClientRoots
from killick.mcp.tools import INSTRUCTIONS, TOOLS, Answer, Arguments, meant_for
from killick.render.text import one_line

Context = ServerRequestContext[Any, Any]
_Page = types.PaginatedRequestParams | None
_UNNAMED_CLIENT = "mcp"


class Call(NamedTuple):
    tool: str
    arguments: Arguments
    client: str
    """The name that its memories get as their `source`."""
    project: str | None
    """The key of one of the editor's projects."""
    token: str
    """The bearer token, over HTTP."""
    roots: Sequence[Path] = ()
    """The folders that the client works in, if it was asked and has told."""


def bearer_token(headers: Mapping[str, str]) -> str:
    scheme, _, token = headers.get("authorization", "").partition(" ")
    return token.strip() if scheme.lower() == "bearer" else ""


def build_server(
    respond: Callable[[Call], Awaitable[Answer]], roots: ClientRoots | None = None
) -> Server[Any]:
    """Without `roots`, the project is fixed, as by the address of an HTTP endpoint."""

    async def list_tools(_context: Context, params: _Page) -> types.ListToolsResult:
        _refuse_a_cursor(params)
        return types.ListToolsResult(tools=[_describe(name) for name in TOOLS])

    async def call_tool(
        context: Context, params: types.CallToolRequestParams
    ) -> types.CallToolResult | types.InputRequiredResult:
        if (name := params.name) not in TOOLS:
            fault = f"there is no tool {name[:100]!r}; the tools are {', '.join(TOOLS)}"
            raise MCPError(types.INVALID_PARAMS, fault)
        arguments = meant_for(name, params.arguments or {})
        if refusal := _fault(name, arguments):
            return _result(Answer(one_line(refusal), is_error=True))
        folders = await roots.ask(context, params) if roots else []
        if isinstance(folders, types.InputRequiredResult):
            return folders
        return _result(await respond(_call(context, name, arguments)._replace(roots=folders)))

    return Server(
        "killick",
        version=VERSION,
        instructions=INSTRUCTIONS,
        on_list_tools=list_tools,
        on_call_tool=call_tool,
        on_list_prompts=_list_prompts,
        on_get_prompt=_get_prompt,
    )


def _refuse_a_cursor(page: _Page) -> None:
    if page and page.cursor:
        raise MCPError(types.INVALID_PARAMS, "the list has one page, so no cursor is valid")


async def _list_prompts(_context: Context, params: _Page) -> types.ListPromptsResult:
    _refuse_a_cursor(params)
    prompts = [
        types.Prompt(
            name=name,
            title=prompt.title,
            description=prompt.description,
            arguments=[
                types.PromptArgument(name=key, description=meaning, required=False)
                for key, meaning in prompt.arguments.items()
            ],
        )
        for name, prompt in PROMPTS.items()
    ]
    return types.ListPromptsResult(prompts=prompts)


async def _get_prompt(
    _context: Context, params: types.GetPromptRequestParams
) -> types.GetPromptResult:
    if (prompt := PROMPTS.get(params.name)) is None:
        fault = f"there is no prompt {params.name[:100]!r}; the prompts are {', '.join(PROMPTS)}"
        raise MCPError(types.INVALID_PARAMS, fault)
    content = types.TextContent(type="text", text=prompt.write(params.arguments or {}))
    message = types.PromptMessage(role="user", content=content)
    return types.GetPromptResult(description=prompt.description, messages=[message])


def _result(answer: Answer) -> types.CallToolResult:
    content = types.TextContent(type="text", text=bounded(answer.text))
    return types.CallToolResult(content=[content], is_error=answer.is_error)


def _describe(name: str) -> types.Tool:
    tool = TOOLS[name]
    hints = types.ToolAnnotations(
        read_only_hint=tool.is_read_only,
        destructive_hint=tool.is_destructive,
        open_world_hint=False,
    )
    return types.Tool(
        name=name, description=tool.description, input_schema=tool.listed_schema, annotations=hints
    )


def _fault(name: str, arguments: Arguments) -> str | None:
    tool = TOOLS[name]
    errors = jsonschema.Draft202012Validator(tool.schema).iter_errors(dict(arguments))
    if (error := next(errors, None)) is None:
        return None
    fault = f"{'.'.join(map(str, [name, *error.path]))}: {error.message[:300]}"
    is_unknown = error.validator == "additionalProperties"
    return f"{fault}; it takes {', '.join(tool.schema['properties'])}" if is_unknown else fault


def _call(context: Context, tool: str, arguments: Arguments) -> Call:
    query = getattr(context.request, "query_params", {})
    greeting = context.session.client_params
    client = query.get("client") or (greeting and greeting.client_info.name) or _UNNAMED_CLIENT
    # No client passes for the holder of a key by the name that it gives itself.
    client = f"mcp:{client}" if client.strip().startswith(SOURCE_PREFIX) else client
    token = bearer_token(getattr(context.request, "headers", {}))
    return Call(tool, arguments, client[:100], query.get("project"), token)
