"""Tables of counts, of shares, of texts and of words. `table.py` has the rules that they share."""
