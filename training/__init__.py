"""Makes the weights that ship in the wheel. Nothing here is needed to run the bot."""
