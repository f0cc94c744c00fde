"""The storyboard: a panel for each shot and each story event, as one picture or as a PDF."""
