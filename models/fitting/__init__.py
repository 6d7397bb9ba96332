"""Optimum, uncertainty, pooling, comparison and recovery, for any model."""
