"""Where pygls's protocol does not suit: documents, exit, and requests that it cannot decode."""

import logging
from collections.abc import Generator
from typing import Any

from lsprotocol import types
from pygls.exceptions import JsonRpcException, JsonRpcInvalidParams
from pygls.protocol import LanguageServerProtocol, lsp_method

UNDECODABLE = "killick/undecodable"
# pygls would keep a copy of each document and a future for each key typed, and would call
# `sys.exit` inside the event loop. So these go straight to their handlers.
_DIRECT = (
    types.TEXT_DOCUMENT_DID_OPEN,
    types.TEXT_DOCUMENT_DID_CHANGE,
    types.TEXT_DOCUMENT_DID_SAVE,
    types.TEXT_DOCUMENT_DID_CLOSE,
    types.EXIT,
)
_log = logging.getLogger(__name__)


class Protocol(LanguageServerProtocol):
    @lsp_method(types.INITIALIZE)
    def lsp_initialize(self, params: types.InitializeParams) -> Generator[Any, Any, Any]:
        result = yield from super().lsp_initialize(params)
        extension = {
            "version": 1,
            "requests": ["killick/endpoint", "killick/memories", "killick/changes"],
            "notifications": ["killick/didChangeMemories"],
        }
        result.capabilities.experimental = {"killick": extension}
        return result

    def handle_message(self, message: Any) -> None:
        if getattr(message, "method", None) not in _DIRECT or hasattr(message, "id"):
            super().handle_message(message)
            return
        try:
            self.fm.features[message.method](message.params)
        except Exception:
            _log.exception("%s failed", message.method)

    def structure_message(self, data: dict[str, Any]) -> Any:
        """pygls would leave the client waiting, so such a request becomes one that is refused."""
        try:
            return super().structure_message(data)
        except JsonRpcException:
            if "method" not in data or not isinstance(data.get("id"), int | str):
                raise
        stand_in = {"method": UNDECODABLE, "params": {"method": data["method"]}}
        return super().structure_message({"jsonrpc": "2.0", "id": data["id"], **stand_in})


def refuse_undecodable(params: Any) -> None:
    raise JsonRpcInvalidParams(f"the parameters do not fit {params.method}")
