"""What every other package uses: errors, text, tables, names and shared statistics."""
