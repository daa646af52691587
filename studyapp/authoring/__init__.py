"""For instructors: starting a deck, checking it, and sharing it through git."""
