"""Every feature, through every interface, on both stores."""
