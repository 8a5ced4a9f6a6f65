"""Where the client works now. An agent may enter a git worktree long after its server started."""

import os
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from mcp import MCPError, types
from mcp.server.context import ServerRequestContext
from mcp_types.version import MODERN_PROTOCOL_VERSIONS

from killick.base.file_uris import file_of
from killick.base.roots import root_above
from killick.base.worktrees import counterpart

_QUESTION = "roots"
_PATIENCE_SECONDS, _WORN_PATIENCE_SECONDS = 5.0, 0.3


class ClientRoots:
    """Asked for on each call: a notice of change may come late, or not at all."""

    def __init__(self) -> None:
        self._last: list[Path] = []
        self._patience = _PATIENCE_SECONDS

    async def ask(
        self, context: ServerRequestContext[Any, Any], call: types.CallToolRequestParams
    ) -> list[Path] | types.InputRequiredResult:
        """Without an answer, the last that it gave."""
        session = context.session
        if not session.client_capabilities or session.client_capabilities.roots is None:
            return []
        if session.protocol_version in MODERN_PROTOCOL_VERSIONS:
            # Here a server sends no requests. It has the call repeated, with the answer in it.
            if call.request_state is None and call.input_responses is None:
                questions: types.InputRequests = {_QUESTION: types.ListRootsRequest()}
                return types.InputRequiredResult(input_requests=questions, request_state=_QUESTION)
            self._take((call.input_responses or {}).get(_QUESTION))
            return self._last
        patience = _WORN_PATIENCE_SECONDS
        with suppress(MCPError, ValueError):
            request, result = types.ListRootsRequest(), types.ListRootsResult
            self._take(await session.send_request(request, result, self._patience))
            patience = _PATIENCE_SECONDS
        self._patience = patience
        return self._last

    def _take(self, answer: object) -> None:
        if isinstance(answer, types.ListRootsResult):
            folders = (file_of(str(each.uri)) for each in answer.roots)
            self._last = [each for each in folders if each and os.path.isdir(each)]  # noqa: PTH112


def working_folder(start: Path, roots: Sequence[Path]) -> Path:
    """The folder where the server started, in whichever work tree the client has open.

    If the client has neither, the first of its roots that is in a project.
    """
    places = [counterpart(start, root) for root in roots]
    held = (place for place, root in zip(places, roots, strict=True) if place.is_relative_to(root))
    return next(filter(root_above, (*held, *roots)), places[0] if places else start)
