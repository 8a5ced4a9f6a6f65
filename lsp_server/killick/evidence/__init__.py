"""Whether a memory still holds: anchors, seals, pins, moves and verdicts. Writes nothing.

`kinds/` checks each kind of anchor. `claims/` reads a claim's words, and `pins/` ties them to facts
in the code. `reach/` covers what a declaration uses, `contradictions/` finds code that denies a
claim, and `moves/` follows code that has gone. `history/` asks git for earlier text, and `cards/`
chooses the lines by which a doubt is settled.
"""
