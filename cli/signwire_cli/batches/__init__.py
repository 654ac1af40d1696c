"""Does one job to many items, on every core. See docs/batches.md."""
