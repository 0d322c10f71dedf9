"""Plain text without any model: words, tokens and n-grams. Light enough to import anywhere."""
