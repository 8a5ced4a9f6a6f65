"""The speed benchmark. tests/benchmarks/README.md gives the method."""

import sys
from pathlib import Path

# The other benchmarks are scripts, whose modules import each other by bare name.
sys.path.append(str(Path(__file__).parents[1]))
