"""Anki's packages and text files."""
