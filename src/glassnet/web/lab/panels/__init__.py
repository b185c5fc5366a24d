"""What the tabs below the network show, one module each."""
