"""What the hands, the head and the face do by themselves."""
