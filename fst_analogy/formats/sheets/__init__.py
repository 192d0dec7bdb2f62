"""Reads sheets, workbooks and the packages of lexicons as rows of forms."""
