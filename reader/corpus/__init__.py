"""Files of any usual format, read as documents."""
