"""The labels that are not signs of an alphabet."""

PALM = "palm"
"""An open palm, which ends the word."""
THUMB_DOWN = "thumb_down"
"""Deletes a letter, or the word."""
REST = "rest"
"""A hand that is not spelling."""
BETWEEN = "between"
"""A hand on its way from one letter to the next."""
REPEAT = "repeat"
"""The slide, bounce or re-form that doubles a letter."""

CONTROLS = (PALM, THUMB_DOWN, REST)
NOT_LETTERS = (*CONTROLS, BETWEEN, REPEAT)
