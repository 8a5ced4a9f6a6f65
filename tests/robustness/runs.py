"""How hard the property tests try. `KILLICK_FUZZ=50` makes them random, and 50 times as long."""

import os

from hypothesis import HealthCheck, Phase, settings


def runs(count, steps=None):
    factor = int(os.environ.get("KILLICK_FUZZ", 0))
    return settings(
        max_examples=count * (factor or 1),
        derandomize=not factor,
        # Shrinking a run of the state machine takes many minutes.
        phases=[Phase.generate] if steps else [Phase.generate, Phase.shrink],
        database=None,
        deadline=None,
        suppress_health_check=list(HealthCheck),
        stateful_step_count=steps or 1,
    )
