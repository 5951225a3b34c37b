"""Which releases of a Maven artifact have the class or method that a JVM could not find.

members.py      what the error says is missing
class_files.py  whether a jar has it
search.py       which releases do, from as few jars as will tell
advice.py       the fix that follows
"""
