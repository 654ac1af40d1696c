"""Labelled material as people keep it. See docs/teaching.md."""
