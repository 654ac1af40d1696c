"""Makes and judges alphabet packs."""
