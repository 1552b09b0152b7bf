"""Word lists: the shipped ones, and files as people keep them.

reader.py takes a user's file through these steps:

1. sheet.py splits the text into rows of cells. It leaves plain text and tables to text_rows.py,
   and JSON and source code to json_data.py and json_rows.py. Both have escapes.py
   decode any escaped letters.
2. columns.py picks the cells that hold the words, less the rows that title_rows.py and
   total_rows.py find.
3. spelling.py gives each word one spelling, and the reader checks that the list can be played.

A file is either read rightly or refused with the cause, and the user is told what was skipped.
The steps do not know the file's name, so each of their errors is the rest of a sentence, such as
"is cut off", and the reader puts the name in front.
"""
