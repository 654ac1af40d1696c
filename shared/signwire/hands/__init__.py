"""Hands: their geometry, finding them in pictures, and drawing them."""
