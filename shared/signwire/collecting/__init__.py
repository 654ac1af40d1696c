"""Records examples of signs for training, from the command line or the page."""
