"""Reads a log of any size in one pass, and counts its errors in bounded memory."""
