"""Helps a fieldworker to use an archive: it fills sheets, explains forms and chooses questions."""
