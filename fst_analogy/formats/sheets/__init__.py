"""Reads sheets, workbooks and Paralex or CLDF lexicons as rows of forms."""
