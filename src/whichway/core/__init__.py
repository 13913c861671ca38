"""What every product stands on. Import its modules by name: nothing is gathered here."""
