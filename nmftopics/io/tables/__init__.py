"""What a table's rows mean, whatever its format: texts, counts, or the shares of a B or a C."""
