"""A declaration that is where it was, byte for byte. Most are, and they need little looking at."""

from killick.code.source import Symbol
from killick.evidence.kinds.case import Case
from killick.evidence.pin_roles import shown
from killick.evidence.verdicts import Evidence, Place


def check_intact(case: Case) -> Evidence | None:
    """None where it takes the full check."""
    sealed = case.seal
    if not (sealed and sealed.shape and sealed.text) or any(pin.via for pin in sealed.pins):
        return None
    source = case.view.source(case.anchor.path)
    symbol = source.symbols.get(case.anchor.target) if source else None
    if symbol is None or symbol.text_digest != sealed.text:
        return None
    return found(case, symbol, shown(sealed.pins))


def found(case: Case, symbol: Symbol, pins: tuple[str, ...] = ()) -> Evidence:
    return Evidence(
        case.spec,
        sealed=case.seal is not None,
        path=symbol.path,
        symbol=symbol.name,
        span=symbol.span,
        followed=f"symbol:{symbol.address}",
        blame=Place(symbol.path, symbol.name_spans[0]),
        pins=pins,
    )
