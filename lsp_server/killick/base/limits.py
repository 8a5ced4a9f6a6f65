"""How much a command or a hook takes on standard input."""

from killick.base.errors import KillickError

LARGEST_INPUT = 64 * 2**20


def refuse_large_input(size: int) -> None:
    if size > LARGEST_INPUT:
        raise KillickError(f"the input is larger than {LARGEST_INPUT // 2**20} MiB")
