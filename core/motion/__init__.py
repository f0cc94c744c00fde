"""The motion compiler, which turns a program into a performance in a series of passes."""
