"""Alphabet packs: the labels and models that read one set of signs."""
