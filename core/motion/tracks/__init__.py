"""Goals over time. The verbs write them, and the solver passes read them."""
