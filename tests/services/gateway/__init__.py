"""A package, so that the chain that these tests share stops when they are over."""
