"""Questions and tests: posing cards, marking what is given, and keeping attempts."""
