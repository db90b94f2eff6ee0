"""Noun supersenses and signatures."""
