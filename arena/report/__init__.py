"""Leaderboards as tables, pages and figures.

What a board says    board.py gathers it from columns.py, marks.py, sparkline.py, remarks.py,
                     footnotes.py, reproduce.py, models.py and real_days.py.
How it is laid out   formats.py picks one of terminal.py, markdown.py, latex.py, spreadsheet.py,
                     board_json.py and page.py.
The web page         page.py fills in templates/ through templating.py, with hardest_words.py,
                     trend.py and packed_games.py.
The figure           figure/ draws it with matplotlib.
"""
