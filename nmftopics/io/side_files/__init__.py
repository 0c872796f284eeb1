"""The files beside a file of counts: its words, ids, labels and notes."""
