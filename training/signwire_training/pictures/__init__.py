"""Trains the recognisers that read pictures. See docs/recognisers.md."""

from signwire_training.pictures.training import DEFAULT_PX, Predict, train_pictures

__all__ = ["DEFAULT_PX", "Predict", "train_pictures"]
