"""Each command's flags and help.

A command imports its work when it runs, so that `--help` loads no database or UI library.
"""
