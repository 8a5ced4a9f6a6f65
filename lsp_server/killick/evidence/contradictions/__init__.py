"""Where the code plainly says otherwise than a claim.

A finding is grounds for refusing the claim, so whatever has an innocent reading is let through.
"""
