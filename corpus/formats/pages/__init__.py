"""FAQ pages in HTML, Markdown and plain text."""
