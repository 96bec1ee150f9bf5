"""Frozen types, errors and progress, shared by every layer."""
