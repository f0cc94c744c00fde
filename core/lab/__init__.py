"""Research tools: training and scoring the animator, finding persona neurons, and the persona study."""
