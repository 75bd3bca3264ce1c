"""Whether an item works once its tool has read it."""
