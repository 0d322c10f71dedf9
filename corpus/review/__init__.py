"""What review stores: groups, counts, hand-overs and notices."""
