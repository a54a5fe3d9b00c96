"""Modifier lookups, reproducible character rolls and exact odds for tabletop games."""
