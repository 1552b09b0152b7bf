"""Playing entrants against every secret: the two referees, their tasks, and the schedule."""
