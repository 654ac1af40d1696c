"""Reads frames and hands from its own host. Emits the outgoing video, and its cover events."""
