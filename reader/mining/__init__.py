"""Mining and applying rules on a run or on a file of triples."""
