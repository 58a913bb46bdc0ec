"""Teaches a small, quick student to play as the rules do."""
