"""Training the networks that weigh subjects, keywords and topics."""
