"""The episode pool on a Ray cluster. Only `opening` may be imported without Ray."""
