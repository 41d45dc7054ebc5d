"""Views of a result that say why each unit was kept or dropped: one for browsers, one for terminals."""
