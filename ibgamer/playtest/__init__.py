"""Thousands of games against a build, with every bug as a replay."""
