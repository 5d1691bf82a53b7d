"""Fits the built-in model to the feature table that the TypeScript stages wrote."""
