"""Card text as a terminal shows it: Markdown, maths and code."""
