"""The experiments of the papers that faqtotum descends from."""
