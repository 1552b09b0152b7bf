"""The challenge that a tournament is played on, and how the user's options set one up."""
