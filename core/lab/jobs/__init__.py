"""Long jobs that training and the study share: run folders and clusters."""
