"""The trainer loop, acceptance and tuning."""
