"""Find an idiom that an editor has named, in any sentence and however it varies there."""
