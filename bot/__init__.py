"""How the bot decides. No chat SDK and no SQL."""
