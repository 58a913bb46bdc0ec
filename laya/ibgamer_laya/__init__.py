"""Laya, the text student: fine-tuning, export and serving."""
