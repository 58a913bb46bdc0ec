"""Golden tests for prompts."""
