"""A module for each part of the review page. Each lists its handlers in `routes`."""
