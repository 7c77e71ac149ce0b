"""From the games of a study to its figures, verdicts and findings."""
