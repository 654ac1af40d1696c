"""Reads everything but frames. Passes it to subscribers, and deals work to replicas."""
