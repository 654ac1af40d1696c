"""Trains the censor's detector: `python -m signwire_training.middle_finger TRAIN_FOLDER`."""
