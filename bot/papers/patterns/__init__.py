"""Rules with wildcard patterns, the traditional approach in O'Shea, Bandar and Crockett."""
