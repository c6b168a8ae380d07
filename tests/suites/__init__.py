"""The suites that tests/run.py runs, and what they share."""
