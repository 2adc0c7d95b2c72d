"""The source that reads a name's value from the pages and lists around it."""
