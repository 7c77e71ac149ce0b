"""Reading rolls from the files that people and spreadsheets save."""
