"""Reading a claim: its words, its values, and how it uses them."""
