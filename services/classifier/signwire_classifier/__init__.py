"""Reads hands. Emits a prediction for each, and keeps no state."""
