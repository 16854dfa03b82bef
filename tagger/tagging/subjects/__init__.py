"""What datasets are about: the shipped subjects, a thesaurus's concepts, or a portal's own keywords."""
