"""Measure the lexicon against labelled data."""
