"""OntoSyphon: instances from the sentences that name their class."""
