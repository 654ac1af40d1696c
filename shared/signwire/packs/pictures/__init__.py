"""What training and serving share for the picture recognisers. See docs/recognisers.md."""
