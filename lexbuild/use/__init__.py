"""Read the published lexicon, and apply it to new text."""
