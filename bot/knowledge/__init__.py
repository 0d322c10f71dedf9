"""The FAQ as the running bot holds it."""
