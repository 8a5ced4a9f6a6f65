"""Turning the notes that somebody already has into memories.

`sources` tells what a path is and picks one of the `readers`, which yield candidates. An `Importer`
decides the fate of each and saves the new ones. `discover` finds sources by their names alone.
"""

from killick.importing.discovery import discover
from killick.importing.importer import Importer

__all__ = ["Importer", "discover"]
