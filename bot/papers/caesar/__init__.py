"""Caesar: full-text search, then an SVM that judges whether two sentences are paraphrases."""
