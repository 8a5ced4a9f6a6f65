"""All that it takes to settle a doubt. `dealing.py` is the way in."""
