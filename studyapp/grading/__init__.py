"""Marking typed answers: an answer goes in, and a verdict on each key point comes out."""
