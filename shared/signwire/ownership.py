"""Which replica serves a session. The broker and the replicas each work it out, and agree."""

import functools
import hashlib


@functools.lru_cache(4096)
def owner(replicas: tuple[str, ...], session: str) -> str:
    """By rendezvous hash: a replica that joins or leaves moves only its own sessions."""
    return max(replicas, key=lambda name: hashlib.blake2b(f"{name}/{session}".encode()).digest())
