"""The experiments behind the bundled deck. Files that start with `_` are shared helpers."""
