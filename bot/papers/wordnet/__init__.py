"""Sentence similarity from WordNet and word order, after Li and others (2006)."""
