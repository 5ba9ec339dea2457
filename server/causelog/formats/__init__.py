"""Other tools' file formats. A name from a program stays text in each of them."""
