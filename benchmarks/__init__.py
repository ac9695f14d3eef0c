"""Benchmarks beside peers, and the kill -9 harness. docs/performance.md gives the method."""
