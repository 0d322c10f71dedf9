"""What the bot knows and records. No machine learning and no chat."""
