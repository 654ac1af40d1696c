"""Makes a pack from a user's own material. See docs/teaching.md."""
