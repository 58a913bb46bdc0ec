"""Looks at a page that we know nothing about, and writes a game folder for it."""
