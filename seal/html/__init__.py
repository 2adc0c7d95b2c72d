"""HTML pages, parsed into running text, records and slots."""
