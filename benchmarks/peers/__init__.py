"""The programs that Highcard is measured beside."""
