"""Lessons: data files, their reader, and the pages that they can run in place."""
