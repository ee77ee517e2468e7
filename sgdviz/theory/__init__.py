"""What the mathematics says that runs will do."""
