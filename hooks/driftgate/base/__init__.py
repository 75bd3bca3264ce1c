"""What every layer uses: errors, records, wording, paths and the vocabulary of secrets."""
