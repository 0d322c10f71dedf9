"""Domain and intent SVMs, with generated paraphrases as records or as features."""
