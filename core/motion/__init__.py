"""The compiler from programs to performances, pass by pass."""
