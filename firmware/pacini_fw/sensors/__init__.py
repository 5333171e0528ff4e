"""Sensor drivers, and the sampler that keeps them running."""
