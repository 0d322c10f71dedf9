"""How people reach the bot. Adapters translate and never decide."""
