"""Playing entrants against every secret: the referee, a round, and the order of rounds."""
