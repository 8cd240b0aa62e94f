"""What was said in earlier conversations, on any host."""
