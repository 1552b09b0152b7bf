"""What an author learns about a strategy beyond its score."""
