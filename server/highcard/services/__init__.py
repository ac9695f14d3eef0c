"""What the commands do, for any program to call. A service prints nothing."""
