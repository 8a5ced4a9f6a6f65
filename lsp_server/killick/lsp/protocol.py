"""Where pygls's protocol does not suit: documents, exit, a leak, and undecodable requests."""

from collections.abc import Generator
from typing import Any

from lsprotocol import types
from pygls.exceptions import JsonRpcException, JsonRpcInvalidParams
from pygls.protocol import LanguageServerProtocol, lsp_method

_Handling = Generator[Any, Any, Any]


class Protocol(LanguageServerProtocol):
    @lsp_method(types.INITIALIZE)
    def lsp_initialize(self, params: types.InitializeParams) -> _Handling:
        result = yield from super().lsp_initialize(params)
        requests = ["killick/endpoint", "killick/memories"]
        extension = {
            "version": 1,
            "requests": requests,
            "notifications": ["killick/didChangeMemories"],
        }
        result.capabilities.experimental = {"killick": extension}
        return result

    @lsp_method(types.TEXT_DOCUMENT_DID_OPEN)
    def lsp_text_document__did_open(self, params: object) -> _Handling:
        yield self._ours(types.TEXT_DOCUMENT_DID_OPEN, params)

    @lsp_method(types.TEXT_DOCUMENT_DID_CHANGE)
    def lsp_text_document__did_change(self, params: object) -> _Handling:
        yield self._ours(types.TEXT_DOCUMENT_DID_CHANGE, params)

    @lsp_method(types.EXIT)
    def lsp_exit(self, *_params: object) -> _Handling:
        """pygls would call `sys.exit` inside the event loop, before anything is cleaned up."""
        yield self._ours(types.EXIT, 0 if self._shutdown else 1)

    def structure_message(self, data: dict[str, Any]) -> Any:
        """pygls would leave the client waiting for an answer."""
        request_id = data.get("id") if "method" in data else None
        try:
            return super().structure_message(data)
        except JsonRpcException:
            if isinstance(request_id, int | str):
                error = JsonRpcInvalidParams(f"the parameters do not fit {data['method']}")
                self._send_response(request_id, error=error.to_response_error())
            raise

    def _handle_notification(self, method_name: str, params: Any) -> None:
        """pygls would keep the future of each one for ever, and there is one for every key."""
        super()._handle_notification(method_name, params)
        for finished in [key for key, each in self._request_futures.items() if each.done()]:
            del self._request_futures[finished]

    def _ours(self, method: str, params: object) -> tuple[Any, tuple[object], None]:
        return self.fm.features[method], (params,), None
