"""The sound of a film, made by code: foley, the sounds that a script calls for, room tone and the mix."""
