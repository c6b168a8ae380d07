"""The sections of tools/bench, and the browser that draws reports for it and for the tests."""
