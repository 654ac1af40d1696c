"""Measures a pack on labelled stills, takes and clips. docs/model-card.md defines each figure."""
