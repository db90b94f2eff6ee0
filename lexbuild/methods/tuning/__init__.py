"""Train the tuned encoder: for `training/`, which makes the shipped one, and for users."""
