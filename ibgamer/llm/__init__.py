"""The trainer's providers, prompts and reply schemas."""
