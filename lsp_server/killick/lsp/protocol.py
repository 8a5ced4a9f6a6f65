"""Where pygls's protocol does not suit: documents, exit, and messages that it cannot take."""

import json
import logging
from collections.abc import Generator
from typing import Any

from lsprotocol import types
from pygls.exceptions import JsonRpcException
from pygls.protocol import LanguageServerProtocol, lsp_method

_INVALID = types.ErrorCodes.InvalidRequest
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
    _is_initialized = False

    @lsp_method(types.INITIALIZE)
    def lsp_initialize(self, params: types.InitializeParams) -> Generator[Any, Any, Any]:
        result = yield from super().lsp_initialize(params)
        extension = {
            "version": 1,
            "requests": ["killick/endpoint", "killick/memories", "killick/changes"],
            "notifications": ["killick/didChangeMemories"],
        }
        result.capabilities.experimental = {"killick": extension}
        self._is_initialized = True
        return result

    def receive(self, body: bytes) -> None:
        """pygls would leave the client waiting for an answer to whatever it cannot take."""
        try:
            data = json.loads(body)
        except (ValueError, RecursionError):
            return self._refuse(None, types.ErrorCodes.ParseError, "the message is not JSON")
        fields = data if isinstance(data, dict) else {}
        request_id = fields["id"] if type(fields.get("id")) in (int, str) else None
        method = fields.get("method")
        is_answer = "id" in fields and method is None and ("result" in fields or "error" in fields)
        if fields.get("jsonrpc") != self.VERSION or not (is_answer or isinstance(method, str)):
            return self._refuse(request_id, _INVALID, "the message is not one of JSON-RPC 2.0")
        is_request = "id" in fields and not is_answer
        if is_request and request_id is None:
            return self._refuse(None, _INVALID, "the id of a request is a number or a string")
        if refusal := self._out_of_turn(method):
            return self._refuse(request_id, *refusal) if is_request else None
        try:
            message = self.structure_message(fields)
        except JsonRpcException:
            if not is_request:
                raise
            return self._refuse_undecodable(request_id, str(method))
        return self.handle_message(message)

    def handle_message(self, message: Any) -> None:
        if getattr(message, "method", None) not in _DIRECT or hasattr(message, "id"):
            super().handle_message(message)
            return
        try:
            self.fm.features[message.method](message.params)
        except Exception:
            _log.exception("%s failed", message.method)

    def _out_of_turn(self, method: object) -> tuple[types.ErrorCodes, str] | None:
        if method == types.EXIT:
            return None
        if self._shutdown:
            return _INVALID, "the server was shut down"
        if method == types.INITIALIZE:
            return (_INVALID, "the server is initialized already") if self._is_initialized else None
        refusal = types.ErrorCodes.ServerNotInitialized, "`initialize` comes first"
        return None if self._is_initialized else refusal

    def _refuse_undecodable(self, request_id: int | str | None, method: str) -> None:
        if method in self.fm.features or method in self.fm.builtin_features:
            reason = f"the parameters do not fit {method}"
            self._refuse(request_id, types.ErrorCodes.InvalidParams, reason)
        else:
            self._refuse(request_id, types.ErrorCodes.MethodNotFound, f"Method Not Found: {method}")

    def _refuse(self, request_id: int | str | None, code: types.ErrorCodes, reason: str) -> None:
        error = {"code": code.value, "message": reason}
        self._send_data({"jsonrpc": self.VERSION, "id": request_id, "error": error})
