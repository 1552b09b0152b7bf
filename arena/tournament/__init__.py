"""Playing entrants against every secret, and keeping the evidence."""
