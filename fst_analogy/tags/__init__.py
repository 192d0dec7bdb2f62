"""Tags: their categories, their structure, and their names in other schemes."""
