"""From texts to counts: words, stop lists, languages and the choice of a vocabulary."""
