"""Entries of the four tables that published experiments call for. Any experiment can use them."""
