"""What review stores: groups, counts, hand-overs, experts' replies, proposals and notices."""
