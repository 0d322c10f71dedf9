"""Turning unanswered questions into answers. The page, the chats and the CLI all call this."""
