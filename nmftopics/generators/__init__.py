"""The generating process and its families."""
