"""The matchers of the four papers that faqtotum descends from. See docs/papers.md."""
