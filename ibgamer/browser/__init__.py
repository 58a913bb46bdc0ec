"""Chromium, its pages and what they download. Nothing here knows a game's files or a profile."""
