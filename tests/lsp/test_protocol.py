from lsprotocol import types
from pygls.lsp.server import LanguageServer

from killick.lsp.protocol import Protocol


def test_nothing_is_kept_of_a_change_once_it_is_handled():
    server, changes = LanguageServer("test", "1", protocol_cls=Protocol), []
    server.feature(types.TEXT_DOCUMENT_DID_CHANGE)(lambda params: changes.append(params))
    params = {"textDocument": {"uri": "file:///a.py", "version": 1}, "contentChanges": []}
    message = {"jsonrpc": "2.0", "method": types.TEXT_DOCUMENT_DID_CHANGE, "params": params}
    for _ in range(3):
        server.protocol.handle_message(server.protocol.structure_message(message))
    assert len(changes) == 3
    assert not server.protocol._request_futures
