"""The work of `demo` and `serve`."""
