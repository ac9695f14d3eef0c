"""What every game has: seats, joining, clocks and resigning."""
