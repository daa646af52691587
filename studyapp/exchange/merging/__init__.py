"""Putting converted cards into a deck, beside earlier imports and the user's own edits."""
