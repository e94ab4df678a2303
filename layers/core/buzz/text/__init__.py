"""Cleaning, cutting and signing text. Pure."""
