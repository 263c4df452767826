"""Simulated boards and players that only tests, benchmarks and tools use."""
