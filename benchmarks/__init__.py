"""Speed and memory, each as a ratio of two things that were measured in one run."""
