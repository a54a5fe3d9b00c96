"""Exact odds, as whole-number weights. All work is priced before it starts."""
