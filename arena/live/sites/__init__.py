"""The built-in site plugins, one to a module. daily.py is no site: it has what two of them share.

To add a site, write a module here, as docs/sites.md describes, and name it in `BUILT_IN_MODULES`.
hello_wordl.py is the shortest one to start from. To test the site, add a page that imitates it as
tests/live/pages/NAME.html, and add NAME to `SITES` in tests/live/test_play.py.
"""

# A page is matched against the last of these first, so a site with a vague marker belongs early.
BUILT_IN_MODULES = ("nyt", "original", "hello_wordl")
