"""The source that compares how names are spelled."""
