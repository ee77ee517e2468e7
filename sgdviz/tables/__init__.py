"""From a user's file to columns."""
