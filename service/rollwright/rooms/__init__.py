"""Rooms: rolls that nobody can shop for, by commit and reveal."""
