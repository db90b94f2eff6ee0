"""Editors' decisions: an append-only log, replayed over what a build induced."""
