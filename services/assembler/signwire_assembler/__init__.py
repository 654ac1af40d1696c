"""Reads predictions. Emits the draft as it grows, and each finished word."""
