"""Finding the entry that a text asks for."""
