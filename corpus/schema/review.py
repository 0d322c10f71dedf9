"""The review queue's tables."""
