"""The course's files, and the reader of any lesson file."""
