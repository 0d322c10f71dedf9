"""The review page's tables."""
