"""Sources, methods, measures and figures from papers. Any experiment can use them."""
