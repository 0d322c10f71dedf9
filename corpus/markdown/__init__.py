"""Writing Markdown that shows exactly the given text."""
