"""What the words of labels, headings and titles mean. The learner and the evidence for claims both use it."""
