"""Leaderboards as tables and pages."""
