"""Propensity score matching inside the warehouse."""
