"""Horn clauses: mining, scoring and inference."""
