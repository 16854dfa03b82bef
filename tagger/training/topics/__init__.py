"""Training the topic network."""
