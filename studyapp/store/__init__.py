"""The SQLite store: progress, and an index of the decks. All SQL is in this package."""
