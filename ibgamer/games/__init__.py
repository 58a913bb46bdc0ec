"""Game definitions, profiles and the library that holds them. Nothing here knows a browser."""
