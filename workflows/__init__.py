"""What a user asks for. A page and a command that do the same thing call the same function here."""
