"""When each card is due: pure functions of its state, the clock and a seed."""
