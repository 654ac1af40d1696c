"""Reads frames. Emits the tracked hands, each with its rolling window."""
