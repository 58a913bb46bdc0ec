"""Games in and out of the library: as a folder, and through a Hugging Face repo."""
