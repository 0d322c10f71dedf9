"""Understanding a message in the light of the earlier turns."""
