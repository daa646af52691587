"""Cards, and the Markdown format that holds them."""
