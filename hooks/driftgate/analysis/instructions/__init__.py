"""The model of instruction files: which there are, what they import, and what each tool loads at start."""
