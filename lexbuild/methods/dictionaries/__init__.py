"""Match the senses of a verb with those of an outside dictionary."""
