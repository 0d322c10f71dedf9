"""The answers in a file, converted to Markdown that reads properly in a chat."""
