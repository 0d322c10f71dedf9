"""Other products' exports."""
