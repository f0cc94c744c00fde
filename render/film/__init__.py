"""A scene as people watch and read it: film, subtitles, storyboard and screenplay."""
