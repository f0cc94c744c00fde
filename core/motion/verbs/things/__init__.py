"""What people do with props and doors."""
