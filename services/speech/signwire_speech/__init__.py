"""Reads words. Emits sound, and says whether each word was spoken."""
