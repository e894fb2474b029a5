"""Passes, their parameters, fusion and chains. Knows no codec or window."""
