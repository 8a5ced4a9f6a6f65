"""A small project in two languages, and the ways in which its code gets changed."""

import re
from dataclasses import dataclass, replace
from pathlib import PurePosixPath

from hypothesis import strategies as st

TOTAL = """def total(items, discount=0):
    discount = min(discount, 30)
    subtotal = sum(price * quantity for price, quantity in items)
    return round(subtotal * (100 - discount) / 100, 2)"""
CART = """class Cart:
    def add(self, name, quantity=1):
        if len(self.items) >= MOST:
            raise ValueError("the cart is full")
        self.items.append((name, quantity))"""
FETCH = """def fetch(url, retries=3):
    for attempt in range(retries):
        if answer := send(url, attempt):
            return answer"""
DELAY = """export function delay(attempt: number, step = 250) {
  const wait = Math.min(attempt * step, 4000);
  return wait + jitter(wait);
}"""
JITTER = "export function jitter(wait: number) {\n  return Math.random() * wait;\n}"

START = {
    "shop/cart.py": ("from shop.limits import MOST", TOTAL, CART),
    "shop/limits.py": ("MOST = 20",),
    "client.py": (FETCH,),
    "web/retry.ts": (DELAY, JITTER),
}
PATHS = (*START, "shop/basket.py", "lib/limits.py", "web/wait.ts")
CLAIMS = {
    "total": ("`total` never takes off more than 30 percent", "symbol:shop/cart.py::total"),
    "full": ("`Cart.add` refuses more than 20 items", "symbol:shop/cart.py::Cart.add"),
    "round": ("Prices are rounded to cents", r"contains:shop/cart.py::round\(.*, 2\)"),
    "fetch": ("`fetch` tries 3 times by default", "symbol:client.py::fetch"),
    "delay": ("`delay` waits 4000 ms at most", "symbol:web/retry.ts::delay"),
    "limits": ("The limits are all in one place", "file:shop/limits.py"),
    "client": ("There is an HTTP client", "exists:client.py"),
}

# Each goes both ways, so that code also comes back to what a memory says.
_SWAPS = (
    *(("30", "50"), ("20", "99"), ("=3", "=5"), ("4000", "8000"), (", 2)", ", 4)")),
    *(("total(", "summed("), ("Cart", "Basket"), ("fetch", "download"), ("delay", "pause")),
    *(("MOST", "LIMIT"), ("shop.limits", "lib.limits"), ("subtotal", "gross")),
    *(("return ", "return  "), (">=", ">"), ("attempt", "tries")),
)
_SLIPS = ("def half(", "x = [", 'y = "open', "if x", "const z =", "}", "class", '"""', "/*")


@dataclass(frozen=True)
class Code:
    """Whole declarations, and perhaps one half-typed line among them."""

    blocks: tuple[str, ...] = ()
    slip: tuple[int, str] | None = None

    def __str__(self):
        lines = "\n\n\n".join(self.blocks).split("\n")
        if self.slip:
            lines.insert(self.slip[0] % (len(lines) + 1), self.slip[1])
        return "\n".join(lines) + "\n"

    def mended(self):
        return replace(self, slip=None)

    def with_block(self, block):
        return replace(self, blocks=(*self.blocks, block))

    def without(self, block):
        return replace(self, blocks=tuple(each for each in self.blocks if each != block))


def is_alike(path, other):
    return PurePosixPath(path).suffix == PurePosixPath(other).suffix


def changes_to(path, code):
    """What one edit can make of a file."""
    swaps = [_swapped(code, *pair) for pair in _SWAPS]
    originals = [block for home in START if is_alike(home, path) for block in START[home]]
    slips = st.tuples(st.integers(0, 20), st.sampled_from(_SLIPS))
    others = [
        code.mended(),
        replace(code, blocks=code.blocks[::-1]),
        Code(START.get(path, ())),
        *map(code.without, code.blocks),
        *(code.with_block(each) for each in originals if each not in code.blocks),
    ]
    return st.one_of(
        st.sampled_from([each for each in swaps if each != code] or [code]),
        slips.map(lambda slip: replace(code, slip=slip)),
        st.sampled_from(others),
    )


def _swapped(code, one, other):
    either = re.compile("|".join(map(re.escape, sorted((one, other), key=len, reverse=True))))
    blocks = (either.sub(lambda m: other if m[0] == one else one, each) for each in code.blocks)
    return replace(code, blocks=tuple(blocks))
