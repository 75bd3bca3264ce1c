"""The words that readers, rules and reports share: tools, roots, items and findings."""
