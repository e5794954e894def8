"""The sections of a report: each words one kind of finding."""
