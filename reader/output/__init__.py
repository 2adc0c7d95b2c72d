"""Tables, RDF and charts as bytes, and writing them safely. Knows nothing of runs or indexes."""
