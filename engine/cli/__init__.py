"""`fourfold evaluate`: the window's engine, without the window."""
