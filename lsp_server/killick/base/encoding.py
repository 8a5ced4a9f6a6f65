"""Bytes as text: UTF-8, or the UTF-16 that Windows tools write, with a byte order mark."""

import codecs

_AS_WESTERN = "killick.western"


def encoding_of(raw: bytes) -> str:
    return "utf-16" if raw.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)) else "utf-8-sig"


def decode(raw: bytes, errors: str = _AS_WESTERN) -> str:
    """By default, a byte that does not fit is one letter of Windows-1252, and the rest stands."""
    return raw.decode(encoding_of(raw), errors)


def _as_western(error: UnicodeError) -> tuple[str, int]:
    """Were all such bytes one replacement character, a seal could not tell them apart."""
    assert isinstance(error, UnicodeDecodeError)
    return error.object[error.start : error.end].decode("cp1252", "replace"), error.end


codecs.register_error(_AS_WESTERN, _as_western)
