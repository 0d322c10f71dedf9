"""`faqtotum serve`: the process, its health and its log."""
