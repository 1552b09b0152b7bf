"""One game whose secret we do not hold: on a web site, or beside a person."""
