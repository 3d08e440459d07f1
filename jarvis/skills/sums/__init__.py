"""Arithmetic and measures."""
